import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { withAdmin } from '@hookline/testkit/kafka/admin';
import { startReceiver } from '@hookline/testkit/receiver';

let api = null;
let worker = null;
let receiver = null;
let webhook = null;

beforeAll(async () => {
  [api, receiver] = await Promise.all([
    startHookline({ log: 'kafka', env: { HOOKLINE_ROLES: 'api' } }),
    startReceiver(),
  ]);
  worker = await api.join({ env: { HOOKLINE_ROLES: 'router,dispatcher,scheduler' } });
  webhook = await api.api.post('webhooks', { url: receiver.url() });
});
afterAll(() => Promise.all([api?.close(), worker?.close(), receiver?.close()]));

test('an api process shows all that a worker delivers, and the worker keeps nothing on disk', async () => {
  await api.api.post('events', { event: 'a', data: 1 });
  await eventually(async () => expect(await api.api.all('deliveries')).toMatchObject([{ status: 'delivered' }]));
  expect(existsSync(worker.dataDir)).toBe(false);
  expect((await worker.api.request('GET', 'webhooks')).status).toBe(404);
  expect(await worker.api.get('/metrics')).toContain('hookline_attempts_total');
  expect(await worker.stop()).toBe(0);
});

test('an erasure reaches the history that an api process keeps for itself', async () => {
  await api.api.post('erasures', { tenant: 'default' });
  await eventually(async () => expect(await api.api.all('events')).toEqual([]));
});

test('topics are made ahead, a live backup is restored into them, and its master key is changed', async () => {
  const env = { HOOKLINE_TOPIC_PREFIX: `${api.prefix}-new`, HOOKLINE_CREATE_TOPICS: 'false' };
  expect(await api.cli(['backup', 'saved'])).toMatchObject({ code: 0 });
  expect((await api.cli(['topics', 'create'], { env })).stdout).toMatch(/-new\.dlq +1 +created/);
  expect(await api.cli(['restore', 'saved'], { env })).toMatchObject({ code: 0 });

  const changed = { ...env, HOOKLINE_MASTER_KEY: randomBytes(32).toString('base64') };
  const both = { ...changed, HOOKLINE_PREVIOUS_MASTER_KEYS: api.env.HOOKLINE_MASTER_KEY };
  expect(await api.cli(['master-key', 'rotate'], { env: both })).toMatchObject({ code: 0 });
  await api.restart({ env: changed });
  expect((await api.api.get(`webhooks/${webhook.id}/secret`)).secret).toBe(webhook.secret);
});

test('a start is refused while deliveries and backlog have different numbers of partitions', async () => {
  const env = { HOOKLINE_TOPIC_PREFIX: `${api.prefix}-odd`, HOOKLINE_CREATE_TOPICS: '', HOOKLINE_ROLES: 'router' };
  const configEntries = [{ name: 'max.message.bytes', value: '4000000' }];
  const backlog = { topic: `${env.HOOKLINE_TOPIC_PREFIX}.backlog`, numPartitions: 3, configEntries };
  await withAdmin(api.brokers, (admin) => admin.createTopics({ topics: [backlog] }));
  await expect(api.join({ env })).rejects.toThrow(/deliveries has 4 partitions and \S+backlog has 3/);
});
