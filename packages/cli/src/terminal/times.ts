import { DAY, HOUR, MINUTE, SECOND } from '@hookline/core/duration';

export const zoneName = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'the local zone';

/** `2026-01-05 10:00:00` in this machine's zone, which is also how a time can be typed. */
export function localTime(at: string | number): string {
  const date = new Date(at);
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE).toISOString().slice(0, 19).replace('T', ' ');
}

export const clockTime = (at: string | number): string => localTime(at).slice(11);

/** A length of time in its two largest units: `45s`, `3m 20s`, `2d 4h`. */
export function roughly(ms: number): string {
  const units = Object.entries({ d: DAY, h: HOUR, m: MINUTE, s: SECOND });
  const largest = units.findIndex(([, size]) => ms >= size);
  if (largest === -1) return `${Math.max(0, Math.round(ms))}ms`;
  return units
    .slice(largest, largest + 2)
    .map(([unit, size], place) => `${Math.floor((place ? ms % (units[largest]?.[1] ?? 1) : ms) / size)}${unit}`)
    .filter((part) => !part.startsWith('0'))
    .join(' ');
}
