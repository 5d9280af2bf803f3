import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Decoder from 'kafkajs/src/protocol/decoder.js';
import decodeWithKafkajs from 'kafkajs/src/protocol/recordBatch/v0/decoder.js';
import { Reader, Writer } from './bytes.ts';
import { decompress } from './decompress.ts';
import { contentSize, encodeBatch, storedBatches } from './record-batch.ts';

const encode = (records, nowMs = 0) =>
  encodeBatch(
    records.map((record) => ({ record, size: contentSize(record) })),
    nowMs,
  );
const decode = (data: Buffer) => [...storedBatches(data)].flatMap((batch) => batch.decode());
const asBytes = (value) => (value === null ? null : Buffer.from(value));

const bytes = fc.oneof(fc.uint8Array(), fc.uint8Array({ minLength: 60, maxLength: 70 })).map(asBytes);
const text = fc.string({ unit: 'grapheme' });
const record = fc.record({
  key: fc.option(fc.oneof(bytes, text)),
  value: fc.option(bytes),
  headers: fc.dictionary(text, fc.oneof(bytes, text), { maxKeys: 2 }),
});

test('what it encodes, it and kafkajs decode alike', () =>
  fc.assert(
    fc.asyncProperty(fc.array(record, { minLength: 1, maxLength: 80, size: 'max' }), async (records) => {
      const batch = encode(records, 1_800_000_000_000);
      const expected = records.map(({ key, value }, offset) => [offset, asBytes(key), value]);
      const ours = decode(batch);
      const theirs = (await decodeWithKafkajs(new Decoder(batch))).records;
      for (const decoded of [ours, theirs]) {
        expect(decoded.map(({ offset, key, value }) => [Number(offset), key, value])).toEqual(expected);
      }
      expect(ours.map(({ headers }) => Object.entries(headers))).toEqual(
        records.map(({ headers }) => Object.entries(headers).map(([name, value]) => [name, asBytes(value)])),
      );
      expect(ours[0].timestamp).toBe(1_800_000_000_000);
    }),
    { seed: 1, numRuns: 25 },
  ));

test("a header's name is not mistaken for the one in the record before", () => {
  const names = [['ab', 'cd'], ['ab', 'ce'], ['a'], [], ['abc', 'ce'], ['ce', 'abc']];
  const records = names.map((each) => ({ value: null, headers: Object.fromEntries(each.map((name) => [name, ''])) }));
  expect(decode(encode(records)).map(({ headers }) => Object.keys(headers))).toEqual(names);
});

test('offsets past 32 bits and negative numbers survive', () => {
  fc.assert(
    fc.property(fc.maxSafeInteger(), fc.integer(), (long, int) => {
      const reader = new Reader(new Writer(13).int64(long).varint(int).written());
      expect([reader.int64(), reader.varint()]).toEqual([long, int]);
    }),
    { seed: 1 },
  );
});

test('a header may have the name of something that every object has', () => {
  const headers = JSON.parse('{"__proto__": "a"}');
  const [{ headers: read }] = decode(encode([{ value: null, headers }]));
  expect(Object.entries(read)).toEqual([['__proto__', Buffer.from('a')]]);
  expect(read.constructor).toBeUndefined();
});

test('a batch that the fetch cut short is left for the next fetch', () => {
  const batch = encode([{ value: Buffer.from('whole') }]);
  for (let cut = 0; cut < batch.length; cut++) {
    expect(decode(Buffer.concat([batch, batch.subarray(0, cut)]))).toHaveLength(1);
  }
});

test('a damaged batch is refused', () => {
  const batch = encode([{ value: Buffer.from('whole') }]);
  batch[batch.length - 2] ^= 1;
  expect(() => decode(batch)).toThrow('checksum');
});

// Each fixture is the one batch that a broker stored for these lines from Apache's console producer or from kcat.
const LINES = Array.from({ length: 300 }, (_, n) => `{"n":${n},"text":"${'ሰላም '.repeat(100)}"}`);

describe.each(['java', 'librdkafka'])('a batch from %s', (client) => {
  describe.each(['gzip', 'snappy', 'lz4', 'zstd'].map((name, index) => [name, index + 1]))('in %s', (name, codec) => {
    const batch = readFileSync(join(__dirname, 'fixtures', `${client}-${name}.batch`));
    const compressed = batch.subarray(61);

    test('is read whole', () => {
      expect(batch[22] & 7).toBe(codec);
      expect(decode(batch).map(({ value }) => String(value))).toEqual(LINES);
    });

    test('is refused over the cap', () => {
      expect(decompress(codec, compressed, 400_000).length).toBeGreaterThan(300_000);
      expect(() => decompress(codec, compressed, 300_000)).toThrow(/more than 300000|too big/);
    });

    test('is refused when cut short', () => {
      expect(() => decompress(codec, compressed.subarray(0, compressed.length - 20))).toThrow();
    });
  });
});

test('a tiny zstd frame that asks for a window of 2 GB is read without one', () => {
  const frame = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 21 << 3, (2 << 3) | 1, 0, 0, 104, 105]);
  expect(String(decompress(4, Buffer.concat([frame, frame])))).toBe('hihi');
});
