import { DAY, HOUR, MINUTE, SECOND } from '@hookline/core/duration';

export type Zone = 'local' | 'utc';
export type Instant = string | number;

const clock = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const day = { month: 'short', day: 'numeric' } as const;
const inBothZones = (options: Intl.DateTimeFormatOptions) => ({
  local: new Intl.DateTimeFormat('en', options),
  utc: new Intl.DateTimeFormat('en', { ...options, timeZone: 'UTC' }),
});
const FORMATS = {
  clock: inBothZones(clock),
  clockSecond: inBothZones({ ...clock, second: '2-digit' }),
  day: inBothZones(day),
  minute: inBothZones({ ...day, ...clock }),
  second: inBothZones({ ...day, ...clock, second: '2-digit' }),
  full: inBothZones({ year: 'numeric', ...day, ...clock, second: '2-digit', timeZoneName: 'short' }),
};
export type TimeStyle = keyof typeof FORMATS;

/** Text that is no time, as an edited address can hold, is shown as it is. */
export function formatTime(at: Instant, zone: Zone, style: TimeStyle = 'second'): string {
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? String(at) : FORMATS[style][zone].format(date);
}

/** A length of time to two places of precision or so: `85 ms`, `1.2 s`, `12 min`, `7 h 12 min`. */
export function formatSpan(ms: number): string {
  if (Math.round(ms) < SECOND) return `${Math.round(ms)} ms`;
  if (ms < 10 * SECOND) return `${Number((ms / SECOND).toFixed(1))} s`;
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)} s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min`;
  const minutes = Math.floor((ms % HOUR) / MINUTE);
  if (ms < DAY) return `${Math.floor(ms / HOUR)} h${minutes ? ` ${minutes} min` : ''}`;
  return `${Math.floor(ms / DAY)} d`;
}

export function formatRelative(at: Instant, now: number): string {
  const seconds = Math.round((new Date(at).getTime() - now) / SECOND);
  if (seconds === 0) return 'now';
  const span = formatSpan(Math.abs(seconds) * SECOND);
  return seconds > 0 ? `in ${span}` : `${span} ago`;
}

/** The value of a `datetime-local` input that shows this instant in the zone. */
export function toTimeInput(at: Instant | undefined, zone: Zone): string {
  const date = new Date(at ?? Number.NaN);
  if (Number.isNaN(date.getTime())) return '';
  const shiftMs = zone === 'utc' ? 0 : date.getTimezoneOffset() * MINUTE;
  return new Date(date.getTime() - shiftMs).toISOString().slice(0, 19);
}

export function fromTimeInput(value: string | undefined, zone: Zone): string | undefined {
  return value ? new Date(zone === 'utc' ? `${value}Z` : value).toISOString() : undefined;
}
