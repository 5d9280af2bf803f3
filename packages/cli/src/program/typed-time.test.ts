import { readTypedTime } from './typed-time.ts';

/** In whatever zone the tests run. */
const local = (text) => new Date(text).getTime();
const NOW = local('2026-01-05T03:00');

test.each([
  ['now', NOW],
  ['2h', local('2026-01-05T01:00')],
  ['2 hours ago', local('2026-01-05T01:00')],
  ['-1h30m', local('2026-01-05T01:30')],
  ['01:10', local('2026-01-05T01:10')],
  ['23:50', local('2026-01-04T23:50')],
  ['Yesterday', local('2026-01-04T00:00')],
  ['yesterday 12:05 am', local('2026-01-04T00:05')],
  ['2026-01-02', local('2026-01-02T00:00')],
  ['2026/1/2  9:30 PM', local('2026-01-02T21:30')],
  ['2026-01-02 10:00', local('2026-01-02T10:00')],
  ['2026-01-02T10:00:00.250+03:00', Date.parse('2026-01-02T07:00:00.250Z')],
  ['2026-01-02 10:00 UTC', Date.parse('2026-01-02T10:00Z')],
])('%s is a time in the past', (text, at) => {
  expect(readTypedTime(text, 'past', NOW).at).toBe(at);
});

test('where the future is meant, a duration and a time of day lie ahead', () => {
  expect(readTypedTime('2d', 'future', NOW).at).toBe(local('2026-01-07T03:00'));
  expect(readTypedTime('01:10', 'future', NOW).at).toBe(local('2026-01-06T01:10'));
});

test('it says which zone it took only when the text names none', () => {
  expect(readTypedTime('2026-01-02', 'past', NOW).taken).toMatch(/^2026-01-02 00:00:00 in \S+/);
  expect(readTypedTime('2026-01-02T00:00Z', 'past', NOW).taken).toBeUndefined();
});

test.each([
  ['01/02/2026', 'must start with the year'],
  ['2026-02-30', 'exists'],
  ['25:00', 'exists'],
  ['10', 'must be a time such as'],
  ['', 'must be a time such as'],
])('"%s" is refused', (text, fault) => {
  expect(readTypedTime(text, 'past', NOW).fault).toContain(fault);
});
