import fc from 'fast-check';
import { limits } from '../limits.ts';
import { decodeBundle, encodeBundles, NewerRecordError } from './bundle.ts';

const bodies = [0, 1, 1000, 200_000, limits.eventBytes].map((size) => Buffer.alloc(size, size % 251));

test('entries come back in order, in records that fit a topic', () => {
  const entry = fc.record(
    {
      text: fc.oneof(fc.string({ unit: 'binary' }), fc.constant('é'.repeat(40_000))),
      body: fc.constantFrom(...bodies),
    },
    { requiredKeys: ['text'], noNullPrototype: true },
  );
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 40, size: 'max' }), (entries) => {
      const values = encodeBundles(entries);
      const decoded = values.flatMap((value) => decodeBundle(value));
      expect(decoded.map(({ text }) => text)).toEqual(entries.map(({ text }) => text));
      expect(decoded.every(({ body }, index) => body?.equals(entries[index].body) ?? !entries[index].body)).toBe(true);
      for (const value of values) expect(value.length).toBeLessThan(1.5 * limits.eventBytes);
    }),
    { seed: 3, numRuns: 40 },
  );
});

test('a large body that many entries share is not stored for each', () => {
  const values = encodeBundles(Array.from({ length: 1000 }, (_, index) => ({ index, body: bodies.at(-1) })));
  expect(values.length).toBeLessThanOrEqual(3);
});

test('tells a newer record from one that is not ours', () => {
  const [value] = encodeBundles([{}]);
  value[0] = 2;
  expect(() => decodeBundle(value)).toThrow(NewerRecordError);
  for (const foreign of [null, Buffer.alloc(0), Buffer.from('{"a":[1,2,3]}')]) {
    expect(() => decodeBundle(foreign)).toThrow('not written by Hookline');
  }
});
