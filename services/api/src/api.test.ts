import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { DEFAULT_RETENTION_MS, decodeBundle, encodeBundles, planTopics, systemClock, topicNames } from '@hookline/core';
import { openRegistry } from '@hookline/registry';
import { createGuard } from '@hookline/sender/guard/index';
import { eventually } from '@hookline/testkit/eventually';
import { apiClient } from '@hookline/testkit/hookline-api';
import { MemoryLog } from '@hookline/testkit/memory-log';
import { Registry as Metrics } from 'prom-client';
import { startApi } from './api.ts';

const topics = topicNames('t');
const event = { event: 'a', data: 1 };
let world = null;

/** The API alone, over a log that a test can break. */
beforeEach(async () => {
  const log = new MemoryLog(systemClock);
  const settings = { partitions: 8, scheduleMs: [1000], maxEventBytes: 4096, retentionMs: DEFAULT_RETENTION_MS };
  await log.ensureTopics(planTopics(topics, settings));
  const logger = { debug() {}, info() {}, warn() {}, error: jest.fn() };
  const ports = { log, topics, clock: systemClock, logger };
  const registry = await openRegistry({ ...ports, masterKey: randomBytes(32), leaseMs: 0 });
  const api = await startApi({
    ...ports,
    registry,
    metrics: new Metrics(),
    history: { wholeSince: async () => undefined, trouble: () => undefined },
    guard: createGuard(),
    adminKey: 'admin-key',
    maxEventBytes: settings.maxEventBytes,
    recorderGroup: async () => topics.group('recorder'),
    troubles: () => [],
  });
  const server = createServer(api.handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  world = {
    ...ports,
    registry,
    api,
    server,
    client: apiClient(`http://127.0.0.1:${server.address().port}`, 'admin-key'),
  };
});

afterEach(async () => {
  world.server.close().closeAllConnections();
  await world.api.stop();
  await world.registry.stop();
});

test('an event is answered only once the log has it', async () => {
  const { log, client } = world;
  const append = log.append.bind(log);
  let release = null;
  log.append = (records) =>
    new Promise((resolve) => {
      release = () => resolve(append(records));
    });
  const answered = jest.fn();
  const publishing = client.post('events', event).then(answered);
  await eventually(() => release);
  await client.get('me');
  expect(answered).not.toHaveBeenCalled();
  release();
  await publishing;
  expect(log.records(topics.events)).toHaveLength(1);
});

test('while the log is down, publishing answers 503 and an admin can still look', async () => {
  const { log, client } = world;
  log.down = true;
  const { status, headers } = await client.request('POST', 'events', event);
  expect([status, headers.get('retry-after')]).toEqual([503, '1']);
  expect(await client.get('status')).toMatchObject({ topics: [], troubles: [expect.stringMatching(/log/)] });
});

test("a request's events stay together in few partitions", async () => {
  await world.client.publish(Array(1200).fill({ ...event, data: 'x'.repeat(1000) }));
  const partitions = world.log.records(topics.events).map(({ partition }) => partition);
  expect([partitions.length, new Set(partitions).size]).toEqual([1200, 3]);
});

test('an audit entry that cannot be written at first is written later, and its change is answered', async () => {
  const { log, client } = world;
  const append = log.append.bind(log);
  log.append = (records) => (records[0].topic === topics.attempts ? Promise.reject(new Error('no')) : append(records));
  const { id } = await client.post('holds', {});
  log.append = append;
  const { value } = await eventually(() => log.records(topics.attempts)[0]);
  expect(decodeBundle(value)).toMatchObject([{ kind: 'audit', action: 'hold.create', subject: id, keyId: 'admin' }]);
});

test('a record in a lane is overdue from when it should have woken, not from when it was written', async () => {
  const now = Date.now();
  const waking = (topic, wakeAt) => ({ topic, partition: 0, value: encodeBundles([{ wakeAt }])[0] });
  await world.log.append([waking(topics.wait, now + 3_600_000), waking(topics.retry(1000), now - 60_000)]);
  const status = await world.client.get('status');
  expect(status.topics.find(({ kind }) => kind === 'wait')).toMatchObject({ waiting: 1, overdueMs: 0 });
  expect(status.oldestOverdue.topic).toBe('t.retry-1s');
  expect(status.oldestOverdue.overdueMs).toBeGreaterThanOrEqual(60_000);
});

test('an unexpected failure is logged, and its answer gives nothing away', async () => {
  world.registry.webhooks.list = () => {
    throw new Error('internal detail');
  };
  const { status, text } = await world.client.request('GET', 'webhooks');
  expect([status, text]).toEqual([500, expect.not.stringContaining('internal detail')]);
  expect(world.logger.error).toHaveBeenCalledWith(expect.anything(), expect.stringContaining('internal detail'));
});
