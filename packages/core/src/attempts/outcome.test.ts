import { HOUR } from '../duration.ts';
import { outcomeOf } from './outcome.ts';

const NOW = Date.UTC(2026, 0, 5, 10);
const after = (status, wish, number = 1) =>
  outcomeOf({ number, code: 'WEBHOOK_REJECTED', response: { status, headers: { 'retry-after': wish } } }, [1000], NOW);

test.each([
  ['30', NOW + 30_000],
  [' 30 ', NOW + 30_000],
  ['Mon, 05 Jan 2026 10:01:00 GMT', NOW + 60_000],
  ['Monday, 05-Jan-26 10:01:00 GMT', NOW + 60_000],
  ['Mon Jan  5 10:01:00 2026', NOW + 60_000],
  ['99999999999', NOW + 6 * HOUR],
  ['1.5', 0],
  ['-3', 0],
  ['soon', 0],
  ['', 0],
])('Retry-After: %j', (wish, notBefore) => {
  expect(after(429, wish)).toEqual({ kind: 'retry', tierMs: 1000, notBefore });
  expect(after(503, wish).notBefore).toBe(notBefore);
});

test('Retry-After counts only on 429 and 503', () => {
  expect(after(500, '30').notBefore).toBe(0);
});

test('410 ends a delivery even on its last attempt, and any other failure there exhausts it', () => {
  expect(after(410, undefined, 2).kind).toBe('gone');
  expect(after(429, '30', 2).kind).toBe('exhausted');
});
