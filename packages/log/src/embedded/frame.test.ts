import fc from 'fast-check';
import { encodeFrames, frameAt, recordsOf } from './frame.ts';

const bytes = fc.uint8Array({ maxLength: 40 }).map((array) => Buffer.from(array));
const record = fc.record({
  key: fc.option(bytes),
  value: fc.option(
    fc.oneof(
      bytes,
      fc.nat(300_000).map((size) => Buffer.alloc(size, size)),
    ),
  ),
  headers: fc.dictionary(fc.string({ unit: 'grapheme' }), bytes, { maxKeys: 3 }),
});
const flat = ({ key, value, headers }) => [key, value?.toString('latin1'), Object.entries(headers)];

test('frames give back any records, with their offsets and time', () => {
  const property = fc.property(fc.array(record, { maxLength: 8 }), fc.nat(), (records, first) => {
    const offset = first * 1000;
    const frames = encodeFrames(records, offset, 1767571200000).map(({ bytes }) => frameAt(bytes, 0));
    const decoded = recordsOf(frames);
    expect(decoded.map(flat)).toEqual(records.map(flat));
    expect(decoded.map((one) => [one.offset, one.timestamp])).toEqual(
      records.map((_, n) => [offset + n, 1767571200000]),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a changed bit anywhere is damage, and a frame cut short anywhere is not', () => {
  const [{ bytes }] = encodeFrames([{ key: 'k', value: Buffer.from('value'), headers: { a: 'b' } }], 7, 1);
  for (let at = 0; at < bytes.length; at++) {
    const changed = Buffer.from(bytes);
    changed[at] ^= 1 << (at % 8);
    expect(frameAt(changed, 0)).toBe('damaged');
    expect(frameAt(bytes.subarray(0, at), 0).needs).toBeGreaterThan(at);
  }
});
