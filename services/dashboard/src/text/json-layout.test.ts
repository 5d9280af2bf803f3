import fc from 'fast-check';
import { blocksOf } from './blocks.ts';
import { DEEPEST_INDENT, isJson, layOutJson, piecesOf } from './json-layout.ts';

const seeded = { seed: 7, numRuns: 200 };

test('no digit, escape, key order or repeated key changes', () => {
  const json = String.raw`{"id":9007199254740993,"p":10.50,"x":1e400,"10":2,"2":-0, "s":"\u00e9 é \/ \ud83d","s":[ ]}`;
  expect(layOutJson(json).split('\n')).toEqual([
    '{',
    '\t"id": 9007199254740993,',
    '\t"p": 10.50,',
    '\t"x": 1e400,',
    '\t"10": 2,',
    '\t"2": -0,',
    `\t${String.raw`"s": "\u00e9 é \/ \ud83d",`}`,
    '\t"s": []',
    '}',
  ]);
});

test('any value is laid out as the platform would, whatever its own white space', () => {
  const value = fc.jsonValue({ maxDepth: 5, stringUnit: fc.constantFrom(...'a "\\{}[],:\n\u2028🌍') });
  fc.assert(
    fc.property(value, fc.constantFrom('', ' ', '\r\n'), (given, space) => {
      expect(layOutJson(JSON.stringify(given, null, space))).toBe(JSON.stringify(given, null, '\t'));
    }),
    seeded,
  );
});

test.each([
  ['nested 500,000 deep', `${'['.repeat(500_000)}${']'.repeat(500_000)}`],
  ['wide at the deepest indent', `${'['.repeat(DEEPEST_INDENT)}${'0,'.repeat(500_000)}0${']'.repeat(DEEPEST_INDENT)}`],
  ['one string of escapes', `"${'\\"'.repeat(500_000)}"`],
])('1 MB %s keeps every character and grows by a bounded factor', (_, json) => {
  const laidOut = layOutJson(json);
  expect(laidOut.replace(/\s/g, '') === json).toBe(true);
  expect(laidOut.length).toBeLessThan(json.length * 10);
});

test('an answer that was cut short is not taken for JSON', () => {
  expect(['{"error":"too l', '', '<html>', '"text"'].map(isJson)).toEqual([false, false, false, true]);
});

test('colouring tells keys from strings, and looks into neither', () => {
  const pieces = piecesOf('{\n\t"a: 1": "true:",\n\t"b": [-1.5e3, null]\n}').filter(({ kind }) => kind !== 'plain');
  expect(pieces.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'key "a: 1":',
    'string "true:"',
    'key "b":',
    'number -1.5e3',
    'literal null',
  ]);
});

test('blocks add up to the text, and never split a character', () => {
  const line = fc.tuple(fc.constantFrom('a', '🌍', 'a🌍'), fc.nat(6000)).map(([unit, count]) => unit.repeat(count));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 5 }), (lines) => {
      const blocks = blocksOf(lines.join('\n'));
      expect(blocks.map(({ text }) => text).join('') === lines.join('\n')).toBe(true);
      expect(blocks.every(({ text }) => text.isWellFormed() && text.length <= 8192)).toBe(true);
      const whole = blocks.filter(({ wholeLines }) => wholeLines).flatMap(({ text }) => text.split('\n'));
      expect(whole.every((text) => text === '' || lines.includes(text))).toBe(true);
    }),
    { ...seeded, numRuns: 50 },
  );
});
