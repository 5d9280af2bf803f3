import fc from 'fast-check';
import { parseInstant } from './time.ts';

test.each([
  ['2026-01-05T10:00:00+03:00', '2026-01-05T07:00:00Z'],
  ['2026-01-05T10:00:00 03:00', '2026-01-05T07:00:00Z'],
  ['2026-01-05 10:00 +0300', '2026-01-05T07:00:00Z'],
  ['2026-01-05 10:00:00-05', '2026-01-05T15:00:00Z'],
  ['2026-01-05t07:00:00.123456z', '2026-01-05T07:00:00.123Z'],
  [' 2026-01-05 07:00:00 UTC ', '2026-01-05T07:00:00Z'],
  ['2026-01-05', '2026-01-05T00:00:00Z'],
  ['2024-02-29', '2024-02-29T00:00:00Z'],
])('reads %s as %s', (text, instant) => {
  expect(parseInstant(text)).toBe(Date.parse(instant));
});

test.each([
  ['2026-02-30', /exists/],
  ['2026-02-29T00:00:00Z', /exists/],
  ['2026-13-01', /exists/],
  ['2026-01-05T25:00:00Z', /exists/],
  ['2026-01-05T10:00:00+30:00', /exists/],
  ['2026-01-05T10:00:00', /no time zone/],
  ['05/01/2026', /RFC 3339/],
  ['1767607200', /RFC 3339/],
  ['', /RFC 3339/],
])('says what is wrong with "%s"', (text, fault) => {
  expect(parseInstant(text)).toMatch(fault);
});

test('an instant reads the same in every zone', () => {
  const instants = fc.integer({ min: 0, max: Date.UTC(2200, 0) });
  const offsets = fc.integer({ min: -14 * 60, max: 14 * 60 });
  const property = fc.property(instants, offsets, (at, minutes) => {
    const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
    const text = new Date(at + minutes * 60_000).toISOString().replace('Z', (minutes < 0 ? '-' : '+') + offset);
    expect(parseInstant(text)).toBe(at);
    expect(parseInstant(text.replace('+', ' '))).toBe(at);
  });
  fc.assert(property, { seed: 1 });
});
