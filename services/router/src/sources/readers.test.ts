import { parseEvent, systemClock, topicNames } from '@hookline/core';
import { confluentRecord, startSchemaRegistry } from '@hookline/testkit/schema-registry';
import fc from 'fast-check';
import { createReaders } from './readers.ts';

const topics = topicNames('hookline');
const at = { topic: 'orders', partition: 0 };
const bytes = (text) => (typeof text === 'string' ? Buffer.from(text) : text);

let registry: Awaited<ReturnType<typeof startSchemaRegistry>>;
beforeAll(async () => {
  registry = await startSchemaRegistry();
});
afterAll(() => registry.close());

function readersOf(mapping = {}) {
  const sources = [{ topic: 'orders', event: 'order.created', ...mapping }];
  return createReaders({ topics, clock: systemClock, maxEventBytes: 2000, sources, schemaRegistry: registry });
}
const recordOf = ({ value, key = null, headers = {}, offset = 0 }) => ({
  offset,
  timestamp: 1,
  headers,
  key: bytes(key),
  value: bytes(value),
});
const read = (mapping, record) => readersOf(mapping).sources[0].read(recordOf(record), at);

test('the value becomes the data byte for byte, under names from a pointer, a header and the key', () => {
  const value = '{"m":{"a/b~":[0, 9007199254740993]},"p":10.50,"x":1e400,"10":2,"2":3, "s":"\\u00e9 é \\/"}';
  const mapping = { event: { header: 'type' }, tenant: { pointer: '/m/a~1b~0/1' }, id: { key: true } };
  const event = read(mapping, { value: `\ufeff${value}`, key: 'k"1', headers: { type: Buffer.from('é.made') } });
  expect(String(event.body)).toBe(`{"id":"k\\"1","event":"é.made","tenant":"9007199254740993","data":${value}}`);
});

test('what a source makes is an event that reads back the same', () => {
  const [{ read }] = readersOf({ tenant: { key: true } }).sources;
  fc.assert(
    fc.property(fc.json({ maxDepth: 1 }), fc.string({ unit: 'grapheme', minLength: 1 }), (value, key) => {
      const event = read(recordOf({ value, key }), at);
      expect(parseEvent(event.body, 2000, () => 'unused')).toEqual(event);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a record without its id gets one that its place decides', () => {
  const idAt = (offset) => read({ id: { header: 'ce_id' } }, { value: '{}', offset }).id;
  expect(idAt(1)).toMatch(/^evt_[0-9a-f]{26}$/);
  expect(idAt(1)).toBe(idAt(1));
  expect(idAt(2)).not.toBe(idAt(1));
});

const byPointer = { tenant: { pointer: '/t' } };
test.each([
  [byPointer, { value: '{"t":null}' }, '"tenant", from /t in the value, is missing'],
  [byPointer, { value: '{"t":1.5}' }, 'must be a string'],
  [byPointer, { value: '{"t":"hookline"}' }, 'is reserved'],
  [{ tenant: { pointer: '/length' } }, { value: '[]' }, 'is missing'],
  [{ event: { header: 'type' } }, { value: '{}' }, '"event", from the header type, is missing'],
  [{ tenant: { key: true } }, { value: '{}', key: Buffer.from([0xff]) }, "from the record's key"],
  [{ id: { pointer: '/id' } }, { value: '{"id":"a b"}' }, 'visible ASCII'],
  [{ id: { pointer: '/id' } }, { value: '{"id":false}' }, 'visible ASCII'],
  [{}, { value: null }, 'tombstone'],
  [{}, { value: '1,"tenant":"other"' }, 'not JSON'],
  [{}, { value: Buffer.from([0x22, 0xff, 0x22]) }, 'not UTF-8'],
  [{}, { value: `"${'x'.repeat(1990)}"` }, 'limit'],
])('under %j the record %# is invalid', (mapping, record, words) => {
  expect(read(mapping, record)).toMatchObject({ ok: false, reason: expect.stringContaining(words) });
});

test.each(['avro', 'json', 'protobuf'])('pointers reach into %s, and a key with a schema is decoded', async (name) => {
  const mapping = { tenant: { pointer: '/merchant/id' }, event: { key: true }, id: { pointer: '/order_id' } };
  const event = await read(mapping, { ...confluentRecord(name), key: confluentRecord('avro-key').value });
  expect(event).toMatchObject({ ok: true, tenant: '42', event: 'order-7', id: '9007199254740993' });
});

test('the events topic takes records with a schema beside plain ones', async () => {
  const { events } = readersOf();
  const event = await events(recordOf(confluentRecord('avro-event', 'header')), at);
  expect(String(event.body)).toBe(`{"id":"${event.id}","event":"order.created","data":{"n":"9007199254740993"}}`);
  expect(events(recordOf({ value: '{"event":"a","data":1}' }), at).ok).toBe(true);
});

test("an invalid record is read again under today's mapping, the same each time", async () => {
  const record = recordOf({ value: '{"t":"acme"}' });
  const invalid = {
    ...record,
    origin: { ...at, offset: record.offset },
    writtenAt: record.timestamp,
    truncated: false,
  };
  const { reread, sources } = readersOf(byPointer);
  expect(await reread(invalid)).toMatchObject({ ok: true, tenant: 'acme' });
  expect(await reread(invalid)).toEqual(await sources[0].read(record, at));
  expect((await reread({ ...invalid, truncated: true })).reason).toContain('too large');
  expect((await reread({ ...invalid, origin: { topic: 'old' } })).reason).toContain('not among the sources');
  expect((await reread({ ...invalid, origin: { topic: topics.events } })).reason).toBe('"event" is required');
});
