import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DAY, encodeBundles, HOUR, MINUTE } from '@hookline/core';
import { attemptFact, deliveryOf, eventFact } from '@hookline/testkit/clickhouse-facts';
import { startClickHouseFront } from '@hookline/testkit/clickhouse-front';
import { openHistory } from './index.ts';

const NOW = Date.now();
const PAGE = { limit: 50 };

async function collect(batches) {
  const all = [];
  for await (const batch of batches) all.push(batch);
  return all;
}

// The server runs in Nairobi's zone, which must change nothing.
describe.each(['embedded', 'server'])('history, %s', (kind) => {
  let history, front, dir;
  beforeAll(async () => {
    dir = await mkdtemp(join(tmpdir(), 'hookline-history-'));
    front = kind === 'server' ? await startClickHouseFront({ timeZone: 'Africa/Nairobi' }) : undefined;
    history = await openHistory({ url: front?.url, dir });
    await history.ready();
  });
  afterAll(async () => {
    await history?.close();
    await front?.close();
    await rm(dir, { recursive: true });
  });
  const ids = async (filter) => (await history.deliveries(filter, PAGE)).data.map(({ eventId }) => eventId);

  test('a delivery is pending from its event, and then shows each attempt with the exact bytes', async () => {
    const body = Buffer.from('{"id":"one","data":{"id":9007199254740993,"p":10.50,"s":"\\ud83d ሰላም 🌍 \\/"}}');
    const event = eventFact({ id: 'one', body, tenant: "o'ne\\ متجر" });
    const delivery = deliveryOf(event);
    await history.record([event]);
    expect(await history.delivery(delivery.id)).toMatchObject({
      ...delivery,
      status: 'pending',
      attemptCount: 0,
      attempts: [],
      body,
    });

    const failed = attemptFact(delivery, 'retrying', 10);
    failed.attempt.response.body = '\0\ufffd\t🌍';
    await history.record([failed]);
    expect((await history.deliveries({ tenant: event.tenant }, PAGE)).data).toEqual([
      {
        ...delivery,
        status: 'retrying',
        code: 'WEBHOOK_REJECTED',
        lastAttemptCode: 'WEBHOOK_REJECTED',
        lastResponseStatus: 503,
        reason: 'the receiver answered 503',
        attemptCount: 1,
        nextAttemptAt: failed.nextAttemptAt,
        firstAttemptAt: failed.attempt.at,
        lastAttemptAt: failed.attempt.at,
        deliveredAt: null,
      },
    ]);

    const succeeded = attemptFact(delivery, 'delivered', 500, { replayId: 'rpl_one' });
    await history.record([succeeded, failed, event]);
    expect(await history.delivery(delivery.id)).toMatchObject({
      status: 'delivered',
      code: null,
      reason: null,
      attemptCount: 2,
      nextAttemptAt: null,
      deliveredAt: succeeded.at,
      attempts: [failed.attempt, { ...succeeded.attempt, replayId: 'rpl_one' }],
    });
    const other = deliveryOf(event, 'wh_other');
    expect(await history.lastSuccesses([delivery, other])).toEqual(new Map([[delivery.id, succeeded.at]]));
    expect(await history.delivery(other.id)).toBeUndefined();
    expect(await history.delivery('dlv_nonsense')).toBeUndefined();
  });

  test('filters narrow a list', async () => {
    const tenant = 'filters';
    const at = NOW - 2 * DAY;
    const events = ['sms.sent', 'sms.a.b', 'smsx', 'mail'].map((event, index) =>
      eventFact({ id: `f${index}`, tenant, event, createdAt: at + index, webhookIds: [index < 2 ? 'wh_f1' : 'wh_f2'] }),
    );
    const [first, second, third] = events.map((event) => deliveryOf(event));
    await history.record([
      ...events,
      attemptFact(first, 'delivered', 10),
      attemptFact(second, 'undelivered', 10, { replayId: 'rpl_f' }),
      attemptFact(third, 'gone', 10, { replayId: 'rpl_f' }),
    ]);
    expect(await ids({ tenant })).toEqual(['f3', 'f2', 'f1', 'f0']);
    expect(await ids({ tenant, event: 'sms.*' })).toEqual(['f1', 'f0']);
    expect(await ids({ tenant, status: ['pending', 'gone'] })).toEqual(['f3', 'f2']);
    expect(await ids({ tenant, code: 'WEBHOOK_REJECTED' })).toEqual(['f2', 'f1']);
    expect(await ids({ webhook: 'wh_f1', code: 'WEBHOOK_EXHAUSTED' })).toEqual(['f1']);
    expect(await ids({ tenant, from: at + 1, to: at + 3 })).toEqual(['f2', 'f1']);
    expect(await ids({ tenant, from: -1e15, to: 1e15, eventId: 'f2' })).toEqual(['f2']);
    expect(await ids({ ids: [first.id, third.id, 'x'] })).toEqual(['f2', 'f0']);
    expect(await ids({ webhook: 'wh_f1', tenant: "' OR 1 --\t\n{p0:String}" })).toEqual([]);
    expect(await history.countDeliveries({ tenant, status: ['undelivered', 'pending'] })).toEqual({
      total: 2,
      expired: 0,
    });
    expect(Object.fromEntries(await history.replayOutcomes(['rpl_f', 'rpl_none']))).toEqual({
      rpl_f: { retrying: 0, delivered: 0, undelivered: 1, gone: 1, cancelled: 0 },
      rpl_none: { retrying: 0, delivered: 0, undelivered: 0, gone: 0, cancelled: 0 },
    });

    const range = { from: at, to: at + 1, stepMs: DAY };
    const counts = { pending: 1, retrying: 0, delivered: 1, undelivered: 1, gone: 1, cancelled: 0 };
    const day = at - (at % DAY);
    expect(await history.overview({ ...range, tenant })).toEqual({
      buckets: [{ at: day, ...counts }],
      totals: counts,
      successRate: 1 / 3,
      waitMs: { p50: 5, p95: 5, p99: 5 },
    });
    expect(await history.overview({ ...range, tenant: 'nobody' })).toMatchObject({ successRate: null, waitMs: null });
    expect((await history.webhookActivity(['wh_f1'], range)).get('wh_f1')).toEqual({
      buckets: [{ at: day, delivered: 1, failed: 1 }],
      lastFailure: { at: at + 6, code: 'WEBHOOK_REJECTED', reason: 'the receiver answered 503', deliveryId: second.id },
    });
  });

  test('150 deliveries of one millisecond each appear once in pages of 50, while new rows arrive', async () => {
    const tenant = 'paging';
    const events = Array.from({ length: 150 }, (_, n) => eventFact({ id: `p${n}`, tenant, createdAt: NOW - HOUR }));
    await history.record(events);
    for (const list of ['deliveries', 'events']) {
      const seen = [];
      let cursor;
      do {
        const page = await history[list]({ tenant, to: cursor ? undefined : NOW - MINUTE }, { limit: 50, cursor });
        seen.push(...page.data.map((row) => row.eventId ?? row.id));
        cursor = page.nextCursor ?? undefined;
        await history.record([eventFact({ id: `new${list}${seen.length}`, tenant, createdAt: NOW })]);
      } while (cursor);
      expect(seen.sort()).toEqual(events.map(({ id }) => id).sort());
      await expect(history[list]({}, { limit: 1, cursor: 'bogus' })).rejects.toMatchObject({ code: 'BAD_CURSOR' });
    }
  });

  test('a page looks past any number of deliveries that once had its status', async () => {
    const events = Array.from({ length: 400 }, (_, n) =>
      eventFact({ id: `l${n}`, webhookIds: ['wh_past'], createdAt: NOW - HOUR + n }),
    );
    await history.record(events.map((event) => attemptFact(deliveryOf(event), 'retrying', 10)));
    await history.record(events.slice(3).map((event) => attemptFact(deliveryOf(event), 'delivered', 20)));
    const page = await history.deliveries({ webhook: 'wh_past', status: ['retrying'] }, { limit: 2 });
    expect(page.data.map(({ eventId }) => eventId)).toEqual(['l2', 'l1']);
    expect(page.nextCursor).not.toBeNull();
  });

  test('a scan covers the set of its instant, resumes, and says which bodies have expired', async () => {
    const tenant = 'scan';
    const events = [40, 3, 2, 1].map((days) => eventFact({ id: `s${days}`, tenant, createdAt: NOW - days * DAY }));
    const deliveries = events.map((event) => deliveryOf(event));
    await history.record([
      ...events,
      ...deliveries.slice(0, 3).map((delivery) => attemptFact(delivery, 'undelivered', 10)),
    ]);
    const asOf = NOW - MINUTE;
    const mended = attemptFact(deliveries[2], 'delivered', 2 * DAY);
    await history.record([mended, attemptFact(deliveries[3], 'undelivered', DAY)]);

    for (const filter of [{ tenant }, { tenant, webhook: 'wh_a' }].map((scope) => ({
      ...scope,
      status: ['undelivered'],
    }))) {
      const options = { asOf, bodies: true, batchSize: 1 };
      const batches = await collect(history.scan(filter, options));
      expect(batches.flatMap((batch) => batch.deliveries)).toMatchObject([
        { eventId: 's40', body: null, lastSuccessAt: null },
        { eventId: 's3', body: events[1].body },
        { eventId: 's2', status: 'undelivered', lastSuccessAt: mended.at },
      ]);
      expect(await collect(history.scan(filter, { ...options, cursor: batches[0].cursor }))).toEqual(batches.slice(1));
      expect(await history.countDeliveries(filter, { asOf })).toEqual({ total: 3, expired: 1 });
    }
    expect(await history.delivery(deliveries[0].id)).toMatchObject({
      body: null,
      attempts: [{ headers: {}, response: { status: 503, body: '' } }],
    });
  });

  test('every event can be found: unmatched, invalid, expired, and under an id that was reused', async () => {
    const tenant = 'events';
    const invalid = { reason: 'the event is not JSON', origin: { topic: 'orders', partition: 3, offset: 2 ** 40 } };
    const events = [
      eventFact({ id: 'old', tenant, createdAt: NOW - 40 * DAY, data: 'Needle' }),
      eventFact({ id: 'reused', tenant, createdAt: NOW - 4000, data: 'NEEDLE École', webhookIds: ['wh_a', 'wh_b'] }),
      eventFact({ id: 'reused', tenant, createdAt: NOW - 3000, webhookIds: [] }),
      eventFact({
        id: 'bad',
        tenant,
        createdAt: NOW - 2000,
        body: Buffer.from([0, 0xff, 0xfe]),
        webhookIds: [],
        invalid,
      }),
    ];
    await history.record([...events, { ...events[1], webhookIds: ['wh_c'] }]);
    const listed = async (filter) => (await history.events({ tenant, ...filter }, PAGE)).data;
    expect(await listed({})).toMatchObject([
      { id: 'bad', state: 'invalid', invalid, bytes: 3 },
      { id: 'reused', state: 'unmatched', deliveryCount: 0 },
      { id: 'reused', state: 'routed', deliveryCount: 3, invalid: null },
      { id: 'old' },
    ]);
    expect(await listed({ state: 'unmatched' })).toMatchObject([{ key: events[2].key }]);
    expect(await listed({ q: 'needle' })).toMatchObject([{ key: events[1].key }]);
    expect(await listed({ q: 'éCOLE' })).toMatchObject([{ key: events[1].key }]);
    expect(await history.event('reused')).toMatchObject([
      { body: events[2].body, deliveries: [] },
      { body: events[1].body, deliveryCount: 3, deliveries: [{ status: 'pending' }, {}, {}] },
    ]);
    expect(await history.event('bad')).toMatchObject([{ body: events[3].body }]);
    expect(await history.event('old')).toMatchObject([{ body: null, deliveryCount: 1 }]);
    expect(await history.event('reused', { tenant: 'other' })).toEqual([]);
  });

  test('an event of the largest size is kept whole', async () => {
    const event = eventFact({ id: 'large', data: 'é'.repeat(520_000) });
    await history.record([event]);
    expect((await history.delivery(deliveryOf(event).id)).body.equals(event.body)).toBe(true);
  });

  test('the audit trail is paged and filtered, each entry once', async () => {
    const entries = ['webhook.create', 'webhook.delete', 'key.create'].map((action, n) => {
      return { id: `aud_${n}`, at: NOW - n, keyId: 'key_1', action, subject: `s${n}`, tenant: 'audited', detail: '{}' };
    });
    for (const _ of [1, 2]) await history.record(entries.map((entry) => ({ kind: 'audit', ...entry })));
    const first = await history.audit({ action: 'webhook.*', tenant: 'audited' }, { limit: 1 });
    expect(first.data).toEqual([entries[0]]);
    expect(await history.audit({ action: 'webhook.*' }, { limit: 5, cursor: first.nextCursor })).toEqual({
      data: [entries[1]],
      nextCursor: null,
    });
  });

  test('an erasure removes a tenant, or listed events, up to its instant', async () => {
    const events = [
      eventFact({ id: 'e1', tenant: 'leaving' }),
      eventFact({ id: 'e2', tenant: 'leaving', createdAt: NOW + 1 }),
      eventFact({ id: 'e1', tenant: 'staying' }),
      eventFact({ id: "e'3", tenant: 'staying' }),
    ].map((event, n) => ({ ...event, createdAt: n === 1 ? NOW + 1 : NOW }));
    await history.record(events.flatMap((event) => [event, attemptFact(deliveryOf(event), 'delivered', 9)]));
    expect(await history.erase({ tenant: 'leaving', upTo: NOW })).toEqual({ events: 1, deliveries: 1 });
    expect(await history.erase({ eventIds: ["e'3", 'none'], upTo: NOW })).toEqual({ events: 1, deliveries: 1 });
    expect([await ids({ tenant: 'leaving' }), await ids({ tenant: 'staying' })]).toEqual([['e2'], ['e1']]);
    expect(await history.event('e1')).toMatchObject([{ tenant: 'staying' }]);
    expect(
      (await history.sql("SELECT event_id FROM attempts WHERE tenant IN ('leaving', 'staying') ORDER BY 1")).data,
    ).toEqual([{ event_id: 'e1' }, { event_id: 'e2' }]);
  });

  test('foreign records are passed over, old facts can be held back, and a newer record stores nothing', async () => {
    const [early, late] = [1, 2].map((n) => eventFact({ id: `b${n}`, tenant: 'bundles', createdAt: NOW + n }));
    const [value] = encodeBundles([early, { ...late, unknownField: 1 }, { kind: 'future' }]);
    const newer = Buffer.from(value).fill(200, 0, 1);
    await expect(history.recordBundles([value, newer])).rejects.toMatchObject({ code: 'NEWER_RECORD' });
    expect(await ids({ tenant: 'bundles' })).toEqual([]);
    expect(await history.recordBundles([Buffer.from('junk'), value], NOW + 1)).toMatchObject({
      foreign: 1,
      held: [{ id: 'b1' }],
    });
    expect(await ids({ tenant: 'bundles' })).toEqual(['b2']);
  });
});
