import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { inert, inertLines, shellWord } from './inert.ts';
import { counted } from './print.ts';
import { roughly } from './times.ts';

test("others' text can neither command a terminal nor reorder a line", () => {
  expect(inert('a\u001b[2J\u009b\u0007\r\n\u202eb')).toBe('a\\u001b[2J\\u009b\\u0007\\r\\n\\u202eb');
  expect(inertLines('a\r\n\tb\rc\u001b')).toBe('a\n\tb\\rc\\u001b');
  expect(inert('ሰላም 👩‍💻')).toBe('ሰላም 👩‍💻');
});

test('JSON means the same once it is inert', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: 'binary' }),
      (text) => JSON.parse(inertLines(JSON.stringify(`${text}\u009b`))) === `${text}\u009b`,
    ),
    { seed: 1 },
  );
});

test('a word for a shell stays one word', () => {
  const word = `it's "$HOME" *`;
  expect(execFileSync('sh', ['-c', `printf %s ${shellWord(word)}`]).toString()).toBe(word);
});

test('amounts read as people say them', () => {
  expect([counted(1, 'delivery'), counted(1200, 'delivery'), counted(0, 'key')]).toEqual([
    '1 delivery',
    '1,200 deliveries',
    '0 keys',
  ]);
  expect([250, 45_000, 200_000, 3_600_000, 187_200_000].map(roughly)).toEqual([
    '250ms',
    '45s',
    '3m 20s',
    '1h',
    '2d 4h',
  ]);
});
