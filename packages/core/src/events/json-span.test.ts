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

const parses = (text) => {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
};

test('takes exactly the texts that JSON.parse takes', () => {
  const piece = fc.constantFrom(
    ...'{}[]",:\\/-+.019eEubtx \t\n\0\x1f\x7fé',
    'true',
    'false',
    'null',
    '\\u00e9',
    '"a"',
    '"a":',
  );
  const pieces = (maxLength) => fc.array(piece, { maxLength }).map((all) => all.join(''));
  const damaged = fc.tuple(fc.json(), fc.nat(), fc.nat(2), pieces(2)).map(([json, place, cut, added]) => {
    const at = place % (json.length + 1);
    return json.slice(0, at) + added + json.slice(at + cut);
  });
  const agrees = (text) => (childSpans(Buffer.from(text)) !== undefined) === parses(text);
  fc.assert(fc.property(fc.oneof(pieces(6), damaged), agrees), { seed: 3, numRuns: 30_000 });
});

test('nests as deep as an event can', () => {
  expect(childSpans(Buffer.from('['.repeat(500_000) + ']'.repeat(500_000)))).toHaveLength(1);
});

test('gives the bytes at a path, and the last of a repeated name', () => {
  const json = Buffer.from('{"a":0,"a":{"b\\"":[ 1 , 10.50, "]" ]}}');
  expect(String(bytesAt(json, ['a', 'b"', '1']))).toBe('10.50');
  expect(bytesAt(json, ['a', 'c'])).toBeUndefined();
  expect(bytesAt(json, ['a', 'b"', '2', '0'])).toBeUndefined();
});
