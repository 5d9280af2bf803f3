import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';
import { drained, openScene, slowly } from './scene.ts';

/** Replays, holds, cancellations and erasures on the built program. */
export function describeOperating(log: 'embedded' | 'kafka') {
  let hookline;
  let receiver;
  let api;
  const open = (answer?) => openScene(hookline, receiver, answer);

  beforeAll(async () => {
    receiver = await startReceiver();
    hookline = await startHookline({ log, env: { HOOKLINE_RETRY_SCHEDULE: '100ms' } });
    api = hookline.api;
  });
  afterAll(() => Promise.all([hookline?.close(), receiver.close()]));

  describe('side by side', () => {
    test.concurrent('one delivery is replayed each time it is asked, with the same bytes', async () => {
      const scene = await open(200);
      await scene.publish(1);
      const [{ id }] = await scene.reach('delivered', 1);
      for (let turn = 0; turn < 2; turn++) {
        const replay = await scene.ended('replays', await api.post(`deliveries/${id}/replay`));
        expect(replay).toMatchObject({ state: 'done', total: 1, replayed: 1, outcomes: { delivered: 1 } });
      }
      const [first, ...again] = scene.requests();
      expect(again.map(({ body }) => body)).toEqual([first.body, first.body]);
      expect(await api.get(`deliveries/${id}`)).toMatchObject({ attemptCount: 3 });
    });

    test.concurrent('a filter replays all 120, once each, and a range then skips them', async () => {
      const scene = await open();
      const ids = await scene.outage(120);
      const filter = { tenant: scene.tenant };
      expect(await api.post('replays', { filter, dryRun: true })).toMatchObject({ total: 120 });
      expect(await scene.replay({ filter })).toMatchObject({ total: 120, replayed: 120, outcomes: { delivered: 120 } });
      expect(await scene.replay({ filter, dlq: {} })).toMatchObject({ total: 120, replayed: 0, skipped: 120 });
      expect(scene.accepted()).toEqual(ids);
    });

    test.concurrent('what fails again does not feed a replay, and is sent once from a range that holds it twice', async () => {
      const scene = await open();
      const ids = await scene.publish(5);
      await scene.reach('undelivered', 5);
      const request = { filter: { tenant: scene.tenant }, dlq: {} };
      expect(await scene.replay(request)).toMatchObject({ total: 5, replayed: 5 });
      await slowly(async () => expect(await api.all(`dlq?tenant=${scene.tenant}`)).toHaveLength(10));
      expect(scene.requests()).toHaveLength(20);
      scene.answer(200);
      expect(await scene.replay(request)).toMatchObject({ total: 5, replayed: 5 });
      expect(scene.accepted()).toEqual(ids);
    });

    test.concurrent('what a disabled webhook missed is replayed by its offsets', async () => {
      const scene = await open(200);
      await api.patch(`webhooks/${scene.webhook.id}`, { enabled: false });
      await scene.publish(4);
      await scene.reach('undelivered', 4);
      await api.patch(`webhooks/${scene.webhook.id}`, { enabled: true });
      const [, last, first] = await api.all(`dlq?tenant=${scene.tenant}`);
      const dlq = { partition: 0, fromOffset: first.offset, toOffset: last.offset };
      expect(await scene.replay({ dlq, filter: { tenant: scene.tenant } })).toMatchObject({ replayed: 2 });
      expect(scene.accepted()).toEqual([first.eventId, last.eventId].sort());
    });

    test.concurrent('false events are held, cancelled, and sent by no bulk replay that does not name them', async () => {
      const scene = await open();
      const { tenant } = scene;
      const event = 'payment.succeeded';
      const dead = await scene.publish(2, event);
      await scene.reach('undelivered', 2);
      scene.answer(200);
      const hold = await api.post('holds', { tenant, event });
      const held = await scene.publish(3, event);
      const others = await scene.publish(1);
      await scene.reach('delivered', 1);
      const cancellation = await api.post('cancellations', { filter: { tenant, event } });
      const later = await scene.publish(1, event);
      expect(await scene.ended('cancellations', cancellation)).toMatchObject({ state: 'done' });
      expect(await scene.deliveries('status=cancelled')).toHaveLength(5);
      await api.delete(`holds/${hold.id}`);
      const delivered = await scene.reach('delivered', 2);
      expect(delivered.map(({ attemptCount }) => attemptCount)).toEqual([1, 1]);

      expect(await scene.replay({ filter: { tenant } })).toMatchObject({ total: 0 });
      expect(await scene.replay({ filter: { tenant }, dlq: {} })).toMatchObject({ replayed: 0, excluded: 2 });
      expect(scene.accepted()).toEqual([...others, ...later]);
      expect(await scene.replay({ filter: { tenant, status: 'cancelled' } })).toMatchObject({ replayed: 5 });
      expect(scene.accepted()).toEqual([...dead, ...held, ...others, ...later]);
    });

    test.concurrent('a replay that waits behind a hold is still running, and cancelling it sends nothing', async () => {
      const scene = await open();
      await scene.outage(10);
      const hold = await api.post('holds', { tenant: scene.tenant });
      const { id } = await api.post('replays', { filter: { tenant: scene.tenant } });
      await slowly(async () => expect(await api.get(`replays/${id}`)).toMatchObject({ replayed: 10 }));
      expect(await api.delete(`replays/${id}`)).toMatchObject({ state: 'cancelled' });
      await api.delete(`holds/${hold.id}`);
      await drained(hookline);
      expect(scene.accepted()).toEqual([]);
      expect(await scene.deliveries('status=undelivered')).toHaveLength(10);
    });

    test.concurrent("a deleted webhook's waiting deliveries are cancelled without a request", async () => {
      const scene = await open(200);
      await api.post('holds', { tenant: scene.tenant });
      await scene.publish(3);
      await scene.reach('pending', 3);
      await api.delete(`webhooks/${scene.webhook.id}`);
      await scene.reach('cancelled', 3);
      expect(scene.requests()).toEqual([]);
    });

    test.concurrent('erased events leave history, and no replay sends them', async () => {
      const scene = await open();
      const { tenant } = scene;
      const [erased, ...kept] = await scene.outage(3);
      await scene.ended('erasures', await api.post('erasures', { tenant, eventIds: [erased] }));
      expect((await api.request('GET', `events/${erased}`)).status).toBe(404);
      expect(await scene.replay({ filter: { tenant }, dlq: {} })).toMatchObject({ replayed: 2, excluded: 1 });
      expect(scene.accepted()).toEqual(kept);
      await scene.ended('erasures', await api.post('erasures', { tenant }));
      expect([await scene.deliveries(), await api.all(`dlq?tenant=${tenant}`)]).toEqual([[], []]);
    });
  });

  test('a replay carries on after a restart, and sends each once', async () => {
    const scene = await open();
    const ids = await scene.outage(60);
    const replay = await api.post('replays', { filter: { tenant: scene.tenant }, rateLimit: 25 });
    await receiver.waitFor(120 + 10, `/${scene.tenant}`);
    expect(await hookline.stop()).toBe(0);
    expect(scene.accepted().length).toBeLessThan(60);
    await hookline.restart();
    expect(await scene.ended('replays', replay)).toMatchObject({ state: 'done', total: 60, replayed: 60 });
    expect(scene.accepted()).toEqual(ids);
  });

  return { server: () => hookline, open };
}
