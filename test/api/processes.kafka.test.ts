import { eventually } from '@hookline/testkit/eventually';
import { sharedHookline } from './fixture.ts';

const world = sharedHookline(() => ({ log: 'kafka', env: { HOOKLINE_ROLES: 'api' } }));
let other = null;
beforeAll(async () => {
  other = await world.hookline.join();
});
afterAll(() => other?.close());

test('a key works in another process as soon as it is made, and stops as soon as it is revoked', async () => {
  for (let round = 0; round < 10; round++) {
    const { id, key } = await world.api.post('keys', { scope: 'publish' });
    const publish = async () => (await other.as(key).request('POST', 'events', { event: 'a', data: round })).status;
    expect(await publish()).toBe(202);
    await world.api.delete(`keys/${id}`);
    expect(await publish()).toBe(401);
  }
});

test('a webhook can be read from another process as soon as it is made', async () => {
  const { webhook } = await world.customer();
  expect(await other.api.get(`webhooks/${webhook.id}`)).toMatchObject({ url: webhook.url });
});

test('the status and the gauges show what waits while no role reads it', async () => {
  const { events, dlq } = world.hookline.topics;
  const measured = async () => (await world.api.get('status')).topics.find(({ topic }) => topic === events);
  const before = (await measured()).waiting;
  await world.api.publish([1, 2, 3].map((data) => ({ event: 'a', data })));
  await eventually(async () => (await measured()).waiting === before + 3);
  expect((await measured()).overdueMs).toBeGreaterThan(0);
  const { text } = await other.api.request('GET', '/metrics');
  expect(text).toContain(`hookline_topic_lag_records{topic="${events}",kind="events"} ${before + 3}`);
  expect(text).toContain(`hookline_topic_overdue_seconds{topic="${dlq}",kind="dlq"} 0`);
});

test('what a router with a lower size limit found invalid is listed, and published again unless erased', async () => {
  const { api, hookline } = world;
  const { tenant, publish, received } = await world.customer();
  for (const id of ['large', 'erased']) await publish(1, { id, data: 'x'.repeat(1500) });
  await other.restart({ env: { HOOKLINE_ROLES: 'api,router', HOOKLINE_MAX_EVENT_BYTES: '1024' } });
  const reason = expect.stringMatching(/limit is 1024/);
  const record = { reason, origin: { topic: hookline.topics.events }, truncated: false };
  await eventually(async () => expect((await api.get('invalid')).data).toMatchObject([record, record]));
  expect((await api.get('invalid?topic=other')).data).toEqual([]);
  expect(await other.api.post('invalid/republish')).toMatchObject({ total: 2, published: 0, stillInvalid: 2 });

  await other.restart({ env: { HOOKLINE_ROLES: 'router,dispatcher', HOOKLINE_MAX_EVENT_BYTES: '' } });
  expect(await api.post('invalid/republish', { toOffset: 0, dryRun: true })).toMatchObject({ total: 1, published: 1 });
  await api.post('erasures', { tenant, eventIds: ['erased'] });
  expect(await api.post('invalid/republish')).toEqual({
    total: 2,
    published: 1,
    stillInvalid: 1,
    reasons: [{ reason: 'the event was erased', count: 1 }],
  });
  expect((await received(1)).map(({ headers }) => headers['webhook-id'])).toEqual(['large']);
});
