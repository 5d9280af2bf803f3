import { eventually } from '@hookline/testkit/eventually';
import { sharedHookline } from './fixture.ts';

const world = sharedHookline();

const untilMatches = (path, shape) => eventually(async () => expect(await world.api.get(path)).toMatchObject(shape));

test('a replay by filter covers every match once, not only a page, and says how they fared', async () => {
  const { tenant, webhook, publish, settled, received } = await world.customer(200, { enabled: false });
  const ids = await publish(120);
  expect(await settled('undelivered', 120)).toContainEqual(expect.objectContaining({ code: 'WEBHOOK_DISABLED' }));
  expect(await world.api.all(`dlq?tenant=${tenant}`)).toHaveLength(120);
  await world.api.patch(`webhooks/${webhook.id}`, { enabled: true });

  const filter = { webhook: webhook.id, from: '2026-01-05' };
  expect(await world.api.post('replays', { filter, dryRun: true })).toEqual({ dryRun: true, total: 120, expired: 0 });
  const { id } = await world.api.post('replays', { filter });
  await untilMatches(`replays/${id}`, { state: 'done', replayed: 120, outcomes: { delivered: 120, pending: 0 } });
  expect((await received(120)).map(({ headers }) => headers['webhook-id']).sort()).toEqual(ids.sort());
  expect((await world.api.get('replays')).data[0]).toMatchObject({ id, tenant, filter: { webhook: webhook.id } });
});

test('a delivered delivery is sent again each time that it is asked for, alone or in a selection', async () => {
  const { publish, settled, received } = await world.customer();
  await publish();
  const [{ id }] = await settled('delivered');
  const first = await world.api.post(`deliveries/${id}/replay`);
  await received(2);
  const second = await world.api.post('replays', { ids: [id, id] });
  const attempts = [null, first.id, second.id].map((replayId) => ({ number: 1, replayId }));
  await untilMatches(`deliveries/${id}`, { attemptCount: 3, attempts });
});

test.each([
  ['replays', {}, 'filter'],
  ['replays', { filter: { tenants: 'a' } }, 'filter.tenants'],
  ['replays', { dlq: { fromOffset: null } }, 'dlq.fromOffset'],
  ['replays', { dlq: { toOffset: { toString: 1 } } }, 'dlq.toOffset'],
  ['replays', { dlq: { partition: 7 } }, 'partition'],
  ['replays', { filter: {}, dryrun: true }, 'dryrun'],
  ['holds', { webhookId: 'wh_1' }, 'webhookId'],
  ['holds', { webhook: 'wh_mistyped' }, 'webhook'],
  ['cancellations', {}, 'filter'],
  ['cancellations', { filter: { status: 'retrying' } }, 'filter.status'],
  ['erasures', {}, 'tenant'],
  ['sql', { query: 'DROP TABLE deliveries' }, 'query'],
])('POST %s with %j is refused instead of covering more than was meant', async (path, body, field) => {
  expect(await world.api.problem('POST', path, body)).toMatchObject({ field });
});

test('what is held waits and shows in the status, and can be cancelled and erased', async () => {
  const { api } = world;
  const { tenant, publish, settled } = await world.customer();
  const hold = await api.post('holds', { tenant });
  const [eventId] = await publish(2);
  await settled('pending', 2);
  await eventually(async () => {
    const { holds, topics, history } = await api.get('status');
    expect([holds, history]).toEqual([[hold], { available: true, wholeSince: null }]);
    expect(topics.find(({ kind }) => kind === 'wait').waiting).toBeGreaterThan(0);
  });

  expect(await api.post('cancellations', { filter: { tenant }, dryRun: true })).toMatchObject({ total: 2 });
  const cancellation = await api.post('cancellations', { filter: { tenant } });
  await api.delete(`holds/${hold.id}`);
  await settled('cancelled', 2);
  await untilMatches(`cancellations/${cancellation.id}`, { state: 'done', filter: { tenant } });

  expect(await api.post('erasures', { eventIds: [eventId], dryRun: true })).toMatchObject({ total: 1 });
  const erasure = await api.post('erasures', { eventIds: [eventId] });
  await untilMatches('erasures', { data: [{ id: erasure.id, state: 'done' }] });
  expect(await api.problem('GET', `events/${eventId}`)).toMatchObject({ status: 404 });
  expect(await api.problem('GET', `cancellations/${erasure.id}`)).toMatchObject({ status: 404 });
});

test('the figures count outcomes over time, for a tenant and for each webhook', async () => {
  const { tenant, webhook, publish, settled, answer } = await world.customer();
  await publish(3);
  await settled('delivered', 3);
  answer(410);
  await publish();
  await settled('gone');

  const stats = await world.api.get(`stats?tenant=${tenant}`);
  expect(stats).toMatchObject({ bucketMs: 3_600_000, totals: { delivered: 3, gone: 1 }, successRate: 0.75 });
  expect(stats.series).toHaveLength((Date.parse(stats.to) - Date.parse(stats.from)) / stats.bucketMs);
  expect((await world.api.get(`stats/webhooks?ids=${webhook.id}&buckets=48`)).data).toMatchObject([
    { webhookId: webhook.id, successRate: 0.75, lastFailure: { code: 'WEBHOOK_REJECTED' } },
  ]);
});
