import fc from 'fast-check';
import { forEachLine } from './lines.ts';

test('gives each line its own bytes and number, whatever the endings, blank lines and BOM', async () => {
  const line = fc.record({
    text: fc.oneof(fc.json(), fc.constantFrom('', ' \t', ' {"é": "🌍"} ')),
    ending: fc.constantFrom('\n', '\r\n'),
  });
  const property = fc.asyncProperty(fc.array(line), fc.boolean(), fc.boolean(), async (lines, bom, lastEnded) => {
    const whole = lines.map(({ text, ending }) => text + ending).join('');
    const body = (bom ? '\ufeff' : '') + (lastEnded ? whole : whole.replace(/\r?\n$/, ''));
    const seen = [];
    await forEachLine(Buffer.from(body), (bytes, number) => seen.push([bytes.toString(), number]));
    expect(seen).toEqual(lines.map(({ text }, index) => [text, index + 1]).filter(([text]) => text.trim() !== ''));
  });
  await fc.assert(property, { seed: 1 });
});

test('lets other work run while it reads a large body', async () => {
  let taken = 0;
  let takenAtFirstTurn = 0;
  setImmediate(() => {
    takenAtFirstTurn = taken;
  });
  await forEachLine(Buffer.from(`${'x'.repeat(1023)}\n`.repeat(4096)), () => taken++);
  expect(taken).toBe(4096);
  expect(takenAtFirstTurn).toBe(256);
});
