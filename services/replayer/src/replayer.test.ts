import { decodeBundle, encodeDeadLetter, HooklineError, inScope, MINUTE, SECOND } from '@hookline/core';
import { replayPlanner } from '@hookline/replays';
import { silentLogger } from '@hookline/testkit/fake-clock';
import { memoryRegistries } from '@hookline/testkit/memory-registry';
import { Registry } from 'prom-client';
import { startReplayer } from './index.ts';

/** History as a list of rows. With `attempted`, it says that this many of each replay have been delivered. */
class ListedHistory {
  rows = [];
  attempted = Number.POSITIVE_INFINITY;
  down = false;
  erase = jest.fn(async () => this.#up() && {});
  trouble = () => (this.down ? 'ClickHouse is down' : undefined);
  storeId = async () => 'store';
  lastSuccesses = async () =>
    new Map(this.#matching({}).flatMap((row) => (row.lastSuccessAt ? [[row.id, row.lastSuccessAt]] : [])));
  replayOutcomes = async (ids) =>
    this.#up() && new Map(ids.map((id) => [id, { delivered: this.attempted, retrying: 0, undelivered: 0, gone: 0 }]));
  countDeliveries = async (filter) => ({ total: this.#matching(filter).length, expired: 0 });
  async *scan(filter, { cursor = '0' }) {
    for (let at = Number(cursor); at < this.#matching(filter).length; at += 30) {
      yield { deliveries: this.#matching(filter).slice(at, at + 30), cursor: String(at + 30) };
    }
  }
  #matching(filter) {
    this.#up();
    return this.rows.filter(
      (row) => inScope(filter, row) && (filter.ids?.includes(row.id) ?? filter.status?.includes(row.status) ?? true),
    );
  }
  #up() {
    if (this.down) throw new HooklineError('HISTORY_UNAVAILABLE', this.trouble());
    return true;
  }
}

let log, topics, clock, open, registry, history, planner, webhookId, running;

beforeEach(async () => {
  ({ log, topics, clock, open } = await memoryRegistries());
  registry = await open();
  history = new ListedHistory();
  planner = replayPlanner({ log, topics, clock, registry, history });
  webhookId = (await registry.webhooks.create({ url: 'https://receiver.test/' })).id;
  running = [];
  // The recorder is always up to date.
  log.committed = async (_, topic) => (await log.ranges(topic)).map(({ end }) => end);
});

afterEach(async () => {
  await clock.run(Promise.all(running.map((replayer) => replayer.stop())));
  await clock.settle();
  expect(clock.pending()).toBe(0);
});

async function start() {
  const deps = { log, topics, clock, history, logger: silentLogger, metrics: new Registry() };
  running.push(startReplayer({ ...deps, registry: await open(), recorderGroup: async () => 'recorder' }));
  return running.at(-1);
}

async function deadLetters(count, more = {}) {
  const rows = Array.from({ length: count }, (_, index) => {
    const number = history.rows.length + index;
    const ref = {
      id: `dlv_${number}`,
      webhookId,
      tenant: 'default',
      eventId: `e${number}`,
      event: 'a',
      createdAt: clock.now(),
    };
    return { ...ref, body: Buffer.from(`{"n":${number}}`), status: 'undelivered', lastSuccessAt: null, ...more };
  });
  history.rows.push(...rows);
  const letters = rows.map((row) => encodeDeadLetter({ ...row, code: 'WEBHOOK_EXHAUSTED', reason: '', attempts: 6 }));
  await log.append(letters.map((letter) => ({ topic: topics.dlq, partition: 0, ...letter })));
  await clock.advance(5);
  return rows;
}

const entries = (topic) =>
  log.records(topic).flatMap(({ value, timestamp }) => decodeBundle(value).map((entry) => ({ ...entry, timestamp })));
const sent = () => entries(topics.backlog);
const idsOf = (rows) => rows.map(({ id }) => id);
const progress = ({ id }) => registry.replays.get(id);
async function finished(replay) {
  await clock.until(() => progress(replay).state !== 'running', 10 * MINUTE);
  return progress(replay);
}

describe.each([
  ['history', { filter: {} }],
  ['the dead-letter topic', { dlq: {} }],
])('a replay from %s', (_, request) => {
  test('sends what is still owed, and counts the rest', async () => {
    const [owed] = await deadLetters(1);
    await deadLetters(2, { lastSuccessAt: clock.now() + 1 });
    await deadLetters(3, { event: 'false' });
    await deadLetters(1, { webhookId: 'wh_deleted' });
    await deadLetters(1, { eventId: 'erased' });
    await registry.rules.cancel({ event: 'false' });
    await registry.rules.erase({ eventIds: ['erased'] });
    await start();
    const replay = await planner.start(request);
    expect(await finished(replay)).toMatchObject({ state: 'done', total: 8, replayed: 1, skipped: 2, excluded: 5 });
    const run = { id: replay.id, at: replay.createdAt, force: false };
    expect(sent()).toMatchObject([
      { id: owed.id, body: owed.body, createdAt: owed.createdAt, attempt: 1, hop: 0, replay: run },
    ]);
  });

  test('keeps to its rate and its place through stops, a rebalance and a log that is down', async () => {
    const rows = await deadLetters(200);
    const [first] = [await start(), await start(), await start()];
    const replay = await planner.start({ ...request, rateLimit: 10 });
    await clock.advance(3333);
    await clock.run(first.stop());
    await clock.advance(4444);
    log.rebalance(topics.group('replayer'));
    await clock.advance(2222);
    log.down = true;
    await clock.advance(5 * SECOND);
    log.down = false;
    expect(await finished(replay)).toMatchObject({ state: 'done', total: 200, replayed: 200 });
    // The successor of a rebalance starts before the last steps are saved. The dispatcher drops those as repeats.
    expect([...new Set(idsOf(sent()))]).toEqual(idsOf(rows));
    expect(sent().length).toBeLessThanOrEqual(203);
    const times = sent().map(({ timestamp }) => timestamp);
    for (let index = 12; index < times.length; index++)
      expect(times[index] - times[index - 12]).toBeGreaterThanOrEqual(SECOND);
  });

  test('passes over what is delivered or cancelled while it runs', async () => {
    const rows = await deadLetters(10);
    await start();
    const replay = await planner.start({ ...request, rateLimit: 1 });
    await clock.advance(2500);
    rows[7].lastSuccessAt = clock.now();
    await registry.rules.cancel({ eventId: rows[8].eventId });
    expect(await finished(replay)).toMatchObject({ replayed: 8, skipped: 1, excluded: 1 });
  });

  test('stops when it is cancelled, with its counts true', async () => {
    await deadLetters(100);
    await start();
    const replay = await planner.start({ ...request, rateLimit: 20 });
    await clock.advance(1111);
    await registry.replays.cancel(replay.id);
    await clock.advance(MINUTE);
    expect(sent().length).toBeLessThan(30);
    expect(progress(replay)).toMatchObject({ state: 'cancelled', total: 100, replayed: sent().length });
  });

  test('stays running until nothing awaits a first attempt, even if some is dropped without a fact', async () => {
    const rows = await deadLetters(3);
    history.attempted = 1;
    await start();
    const replay = await planner.start(request);
    await clock.advance(1);
    rows[0].lastSuccessAt = clock.now();
    await clock.advance(MINUTE);
    expect(progress(replay)).toMatchObject({ state: 'running', replayed: 3 });
    rows[1].lastSuccessAt = clock.now();
    await registry.rules.erase({ eventIds: [rows[2].eventId] });
    expect((await finished(replay)).state).toBe('done');
  });
});

test('a replay starts gently', async () => {
  await deadLetters(5000);
  await start();
  const replay = await planner.start({ dlq: {} });
  await clock.advance(200);
  expect(sent().length).toBeLessThan(100);
  expect((await finished(replay)).replayed).toBe(5000);
});

test('while history is down a range is replayed, and a filter waits and says why', async () => {
  await deadLetters(3);
  const byFilter = await planner.start({ filter: {} });
  history.down = true;
  const replayer = await start();
  const byRange = await planner.start({ dlq: {} });
  await deadLetters(1, { status: 'later' });
  expect(await finished(byRange)).toMatchObject({ state: 'done', replayed: 3 });
  expect(progress(byFilter)).toMatchObject({ state: 'running', reason: expect.stringMatching(/ClickHouse is down/) });
  expect(replayer.trouble()).toMatch(/ClickHouse is down/);
  history.down = false;
  expect(await finished(byFilter)).toMatchObject({ state: 'done', replayed: 3, reason: null });
  expect(replayer.trouble()).toBeUndefined();
});

test('what retention takes after the start, and an expired body, are counted', async () => {
  const rows = await deadLetters(10);
  const replays = [await planner.start({ dlq: {} }), await planner.start({ filter: {} })];
  log.expire({ topic: topics.dlq, partition: 0 }, 4);
  rows[0].body = null;
  await start();
  expect(await finished(replays[0])).toMatchObject({ total: 10, replayed: 6, expired: 4 });
  expect(await finished(replays[1])).toMatchObject({ total: 10, replayed: 9, expired: 1 });
});

test('ids, or a filter that names the status, override a cancellation but never an erasure', async () => {
  const rows = await deadLetters(2, { status: 'cancelled' });
  await registry.rules.cancel({});
  await registry.rules.erase({ eventIds: [rows[1].eventId] });
  await start();
  for (const request of [{ deliveryIds: idsOf(rows) }, { filter: { status: ['cancelled'] } }]) {
    expect(await finished(await planner.start(request))).toMatchObject({ replayed: 1, excluded: 1 });
  }
  expect(sent()).toMatchObject(Array(2).fill({ id: rows[0].id, replay: { force: true } }));
});

test('an event that was cancelled, published again and dead-lettered again is replayed', async () => {
  const [{ id }] = await deadLetters(1);
  await registry.rules.cancel({});
  await clock.advance(5);
  await deadLetters(1, { id });
  await start();
  expect(await finished(await planner.start({ dlq: {} }))).toMatchObject({ replayed: 1, excluded: 1 });
});

test('a filter replays what was cancelled, started again and has failed since', async () => {
  await deadLetters(1, { lastAttemptAt: clock.now() });
  const [restarted] = await deadLetters(1, { lastAttemptAt: clock.now() + MINUTE });
  await registry.rules.cancel({});
  await clock.advance(2 * MINUTE);
  await start();
  expect(await finished(await planner.start({ filter: {} }))).toMatchObject({ replayed: 1, excluded: 1 });
  expect(idsOf(sent())).toEqual([restarted.id]);
});

test('a replay that history can never serve fails, with the reason', async () => {
  const replay = await planner.start({ filter: {} });
  history.scan = () => {
    throw new HooklineError('BAD_CURSOR', 'not a cursor');
  };
  await start();
  expect(await finished(replay)).toMatchObject({ state: 'failed', reason: 'not a cursor' });
});

test('a cancellation, a deletion and an erasure reach history once it is back', async () => {
  const other = await registry.webhooks.create({ url: 'https://receiver.test/' });
  const cancelled = [...(await deadLetters(40)), ...(await deadLetters(1, { status: 'pending' }))];
  await deadLetters(1, { status: 'retrying', lastSuccessAt: clock.now() });
  await deadLetters(1, { eventId: 'erased' });
  await deadLetters(1, { webhookId: other.id });
  const waiting = await deadLetters(1, { webhookId: other.id, status: 'retrying' });
  history.down = true;
  const orders = [
    await registry.rules.cancel({ webhook: webhookId }),
    await registry.rules.erase({ eventIds: ['erased'] }),
  ];
  await registry.webhooks.delete(other.id);
  await clock.advance(5);
  await deadLetters(1);
  await start();
  await clock.advance(MINUTE);
  const states = () => orders.map(({ id }) => registry.rules.cancellation(id));
  expect(states()).toMatchObject([{ state: 'running' }, { state: 'running' }]);
  history.down = false;
  await clock.advance(MINUTE);
  expect(states()).toMatchObject([{ state: 'done', cancelled: 41 }, { state: 'done' }]);
  expect(entries(topics.attempts)).toMatchObject(
    [...cancelled, ...waiting].map(({ id }) => ({ id, status: 'cancelled' })),
  );
  expect(history.erase).toHaveBeenLastCalledWith({ eventIds: ['erased'], upTo: orders[1].createdAt });
});
