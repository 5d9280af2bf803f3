import fc from 'fast-check';
import { JsonSplitter } from './json-values.ts';

function split(text, chunkBytes = Infinity, maxBytes = 1_000_000) {
  const [bytes, splitter, values] = [Buffer.from(text), new JsonSplitter(maxBytes), []];
  for (let at = 0; at < bytes.length; at += chunkBytes)
    values.push(...splitter.push(bytes.subarray(at, at + chunkBytes)));
  return [...values, ...splitter.end()].map(({ bytes, place }) => [place, bytes.toString()]);
}

test('objects keep their bytes, however they are laid out and wherever the chunks end', () => {
  const object = fc
    .tuple(fc.jsonValue({ stringUnit: 'binary' }), fc.constantFrom('"}\\', '{[', '\\"'), fc.constantFrom(0, 2))
    .map(([data, tricky, indent]) => JSON.stringify({ data, tricky }, null, indent));
  const layouts = [
    (objects) => objects.join('\n'),
    (objects) => `\ufeff${objects.join('\r\n\r\n')}\r\n`,
    (objects) => `[${objects.join(',')}]`,
    (objects) => `[\n  ${objects.join(',\n  ')}\n]\n`,
  ];
  fc.assert(
    fc.property(
      fc.array(object),
      fc.constantFrom(...layouts),
      fc.integer({ min: 1, max: 50 }),
      (objects, layout, size) => {
        expect(split(layout(objects), size).map(([, text]) => text)).toEqual(objects);
      },
    ),
    { seed: 1 },
  );
});

test('each value knows where it starts, and a bad line does not hide those after it', () => {
  expect(split('{\n"a":1}\n\nnonsense\n{"b":"open\n[{},{}]')).toEqual([
    ['line 1', '{\n"a":1}'],
    ['line 4', 'nonsense'],
    ['line 5', '{"b":"open'],
    ['line 6, item 1', '{}'],
    ['line 6, item 2', '{}'],
  ]);
});

test('input that is cut short, or has no end, is refused', () => {
  expect(() => split('{}\n{"a":{}\n{}')).toThrow('line 2: the object that starts here is never closed');
  expect(() => split('[{},\n{}')).toThrow('line 2: the array is never closed');
  expect(() => split(`{"a":"${'x'.repeat(100)}"}`, 10, 50)).toThrow('over 50 bytes');
});
