import { DAY, HOUR } from '@hookline/core';
import { attemptFact, deliveryOf, eventFact } from '@hookline/testkit/clickhouse-facts';
import { startClickHouseFront } from '@hookline/testkit/clickhouse-front';
import { eventually } from '@hookline/testkit/eventually';
import fc from 'fast-check';
import { openHistory } from '../index.ts';

const NOW = Date.now();
const PAGE = { limit: 1000 };

// Two writers on one server, so that a repeat often reaches the one that does not remember the first time.
let front, writers, history;
beforeAll(async () => {
  front = await startClickHouseFront();
  writers = await Promise.all([1, 2].map(() => openHistory({ url: front.url })));
  await Promise.all(writers.map((writer) => writer.ready()));
  [history] = writers;
});
afterAll(async () => {
  await Promise.all(writers.map((writer) => writer.close()));
  await front.close();
});

/** The merge rules, stated plainly. */
function expectedDeliveries(facts) {
  const byId = new Map();
  const add = (delivery, own) => {
    const entry = byId.get(delivery.id) ?? { createdAt: delivery.createdAt, own: [] };
    byId.set(delivery.id, { createdAt: Math.min(entry.createdAt, delivery.createdAt), own: [...entry.own, ...own] });
  };
  for (const fact of facts) {
    if (fact.kind === 'delivery') add(fact, [fact]);
    else for (const webhookId of fact.webhookIds) add(deliveryOf(fact, webhookId), []);
  }
  return [...byId]
    .map(([id, { createdAt, own }]) => {
      const latest = own.toSorted((a, b) => b.at - a.at || (a.status === 'retrying') - (b.status === 'retrying'))[0];
      const status = own.some((fact) => fact.status === 'delivered') ? 'delivered' : (latest?.status ?? 'pending');
      return { id, createdAt, status, attemptCount: new Set(own.map((fact) => fact.attempt.id)).size };
    })
    .sort((a, b) => b.createdAt - a.createdAt || (a.id < b.id ? 1 : -1));
}

const step = fc.record({
  event: fc.nat(7),
  ago: fc.constantFrom(HOUR, HOUR + 5, 2 * DAY, 70 * DAY),
  webhookIds: fc.subarray(['wh_a', 'wh_b']),
  status: fc.option(fc.constantFrom('retrying', 'retrying', 'undelivered', 'undelivered', 'delivered'), { freq: 3 }),
  afterMs: fc.constantFrom(10, 20),
});
const batches = fc.array(
  fc.record({ writer: fc.nat(1), twice: fc.boolean(), steps: fc.array(step, { minLength: 3, maxLength: 10 }) }),
  {
    minLength: 3,
    maxLength: 5,
  },
);

test('each thing shows once, whatever repeats, in whatever order, however far apart', async () => {
  let runs = 0;
  const holds = fc.asyncProperty(batches, async (script) => {
    const tenant = `run${runs++}`;
    const facts = [];
    for (const { writer, twice, steps } of script) {
      const batch = steps.map(({ event, ago, webhookIds, status, afterMs }) => {
        const published = eventFact({ id: `e${event}`, tenant, createdAt: NOW - ago, webhookIds });
        return status ? attemptFact(deliveryOf(published, webhookIds[0] ?? 'wh_b'), status, afterMs) : published;
      });
      facts.push(...batch);
      await writers[writer].record(batch);
      if (twice) await writers[1 - writer].record(batch);
    }

    const expected = expectedDeliveries(facts);
    const status = ['pending', 'undelivered'];
    const open = expected.filter((row) => status.includes(row.status));
    const where = `WHERE tenant = '${tenant}'`;
    expect((await history.deliveries({ tenant }, PAGE)).data).toMatchObject(expected);
    expect((await history.deliveries({ tenant, status }, PAGE)).data).toMatchObject(open);
    expect(await history.countDeliveries({ tenant, status }, { asOf: NOW })).toMatchObject({ total: open.length });
    const view = await history.sql(
      `SELECT id, toUnixTimestamp64Milli(created_at) AS createdAt, status, attempt_count AS attemptCount,
         (SELECT count() FROM attempts ${where}) AS attempts, (SELECT count() FROM events ${where}) AS events
       FROM deliveries ${where} ORDER BY created_at DESC, id DESC`,
    );
    const published = groupByKey(facts);
    const attempts = facts.filter((fact) => fact.attempt).length;
    expect(view.data).toEqual(expected.map((row) => ({ ...row, attempts, events: published.size })));

    const { data: events } = await history.events({ tenant }, PAGE);
    expect(events).toHaveLength(published.size);
    for (const { key, createdAt, state } of events) {
      // A delivery's fact may tell of a publication whose own fact is missing.
      expect(createdAt).toBeLessThanOrEqual(Math.min(...published.get(key).map((fact) => fact.createdAt)));
      expect(state).toBe(published.get(key).some((fact) => fact.webhookIds.length > 0) ? 'routed' : 'unmatched');
    }
  });
  await fc.assert(holds, { seed: 7, numRuns: Number(process.env.RUNS ?? 4), endOnFailure: true });
});

function groupByKey(facts) {
  const events = facts.filter((fact) => fact.kind === 'event');
  return new Map(events.map(({ key }) => [key, events.filter((fact) => fact.key === key)]));
}

test('a dead letter that is published again after its body expired is one delivery, with a body again', async () => {
  const first = eventFact({ id: 'again', tenant: 'again', createdAt: NOW - 45 * DAY });
  const second = { ...first, createdAt: NOW - HOUR, webhookIds: ['wh_a', 'wh_new'] };
  await writers[0].record([first, attemptFact(deliveryOf(first), 'undelivered', 10)]);
  await writers[1].record([second]);
  expect(await history.countDeliveries({ tenant: 'again', status: ['undelivered'] })).toEqual({ total: 1, expired: 0 });

  await writers[1].record([attemptFact(deliveryOf(second), 'delivered', 10)]);
  const { id } = deliveryOf(first);
  expect(await history.delivery(id)).toMatchObject({
    status: 'delivered',
    createdAt: first.createdAt,
    attemptCount: 2,
    body: first.body,
  });
  expect(await history.delivery(deliveryOf(second, 'wh_new').id)).toMatchObject({
    createdAt: second.createdAt,
    body: first.body,
  });
  expect(await history.event('again')).toMatchObject([
    { createdAt: first.createdAt, deliveryCount: 2, body: first.body },
  ]);
});

test('repeats among large batches are found too, without another write', async () => {
  const batch = (createdAt) =>
    Array.from({ length: 1500 }, (_, n) => eventFact({ id: `m${n}`, tenant: 'many', createdAt }));
  await writers[0].record(batch(NOW - DAY));
  await writers[1].record([eventFact({ id: 'spends the share' })]);
  await writers[1].record(batch(NOW - HOUR));
  await eventually(async () => (await history.countDeliveries({ tenant: 'many' })).total === 1500, {
    timeoutMs: 50_000,
  });
  expect(await history.countDeliveries({ tenant: 'many', to: NOW - 2 * HOUR })).toMatchObject({ total: 1500 });
});
