import fc from 'fast-check';
import { bytesAt, childSpans } from './json-span.ts';

test('finds every member and element that JSON.parse finds, however the text is laid out', () => {
  const container = fc.oneof(fc.array(fc.jsonValue()), fc.dictionary(fc.string({ unit: 'binary' }), fc.jsonValue()));
  fc.assert(
    fc.property(container, fc.constantFrom('', ' ', '\t\r\n'), (value, indent) => {
      const json = Buffer.from(indent + JSON.stringify(value, null, indent));
      const found = childSpans(json).map(({ name, start, end }) => [
        name,
        JSON.parse(json.toString('utf8', start, end)),
      ]);
      expect(found).toEqual(Object.entries(JSON.parse(String(json))));
    }),
    { seed: 2 },
  );
});

test('gives the bytes at a path, and the last of a repeated name', () => {
  const json = Buffer.from('{"a":0,"a":{"b\\"":[ 1 , 10.50, "]" ]}}');
  expect(String(bytesAt(json, ['a', 'b"', '1']))).toBe('10.50');
  expect(bytesAt(json, ['a', 'c'])).toBeUndefined();
  expect(bytesAt(json, ['a', 'b"', '2', '0'])).toBeUndefined();
});
