import { formatRate } from './numbers.ts';
import { formatRelative, formatSpan, formatTime, fromTimeInput, toTimeInput } from './times.ts';

test.each([
  [0.4, '0 ms'],
  [999.7, '1 s'],
  [1250, '1.3 s'],
  [59_999, '59 s'],
  [3_599_999, '59 min'],
  [25_950_000, '7 h 12 min'],
  [3 * 86_400_000, '3 d'],
])('%d ms reads as %s', (ms, text) => expect(formatSpan(ms)).toBe(text));

test('a relative time says which side of now it is on', () => {
  expect([120_000, 200, -5000].map((at) => formatRelative(at, 0))).toEqual(['in 2 min', 'now', '5 s ago']);
});

test.each(['local', 'utc'])('an instant survives a %s time input, in winter and in summer', (zone) => {
  for (const at of ['2026-01-05T00:30:15.000Z', '2026-07-05T23:30:15.000Z']) {
    expect(fromTimeInput(toTimeInput(at, zone), zone)).toBe(at);
  }
});

test('text from an edited address that is no time breaks nothing', () => {
  expect([formatTime('soon', 'utc'), toTimeInput('soon', 'utc')]).toEqual(['soon', '']);
});

test('a rate is 100% only when nothing failed', () => {
  expect([1, 0.999_999, 0.57, 0, null].map(formatRate)).toEqual(['100%', '99.99%', '57%', '0%', '–']);
});
