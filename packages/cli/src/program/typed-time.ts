import { DAY, parseDuration } from '@hookline/core/duration';
import { parseInstant } from '@hookline/wire/time';
import { localTime, zoneName } from '../terminal/times.ts';

/** `taken` says how a time was understood, where the text itself left that open. */
export type TypedTime = { at: number; taken?: string } | { fault: string };

const DAY_WORDS: Record<string, number> = { yesterday: -1, today: 0, tomorrow: 1 };
const DAY_AND_CLOCK =
  /^(?:(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(yesterday|today|tomorrow))?[t ]*(?:(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)? ?([ap]m)?)? ?(z|utc|[+-]\d\d(?::?\d\d)?)?$/;
const WANTED = 'must be a time such as 2h, 01:10, yesterday, 2026-01-05, "2026-01-05 10:00" or 2026-01-05T10:00:00Z';
const LONGEST_MS = 36_500 * DAY;

const twoDigits = (digits: string | number = 0) => String(digits).padStart(2, '0');

/** A duration counts from `now` in the given direction. A time without a zone is in this machine's. */
export function readTypedTime(typed: string, direction: 'past' | 'future', now: number): TypedTime {
  const text = typed.trim().toLowerCase().replace(/\s+/g, ' ');
  if (text === 'now') return { at: now };
  const [, before, amount = '', after] = /^(-|\+|in )?(.*?)( ago)?$/.exec(text) ?? [];
  const ms = parseDuration(
    amount.replace(/(?<=\d ?)(?:(d)ays?|(h)(?:ou)?rs?|(m)in(?:ute)?s?|(s)ec(?:ond)?s?)/g, '$1$2$3$4'),
  );
  if (ms !== undefined && ms <= LONGEST_MS) {
    const isPast = before === '-' || after !== undefined || (before === undefined && direction === 'past');
    return inLocalZone(isPast ? now - ms : now + ms);
  }
  if (/^\d\d?[-/.]\d\d?[-/.]\d{2,4}/.test(text)) return { fault: 'must start with the year, as in 2026-01-05' };

  const [, year, month, day, word, hours, minutes, seconds = '', half, zone] = DAY_AND_CLOCK.exec(text) ?? [];
  if (!year && !word && !hours) return { fault: WANTED };
  const hour = half && Number(hours) <= 12 ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : hours;
  const clock = `${twoDigits(hour)}:${twoDigits(minutes)}${seconds}`;
  if (year) return resolve(`${year}-${twoDigits(month)}-${twoDigits(day)}T${clock}`, zone);

  const onDay = (days: number) => resolve(`${dateIn(zone, now, days)}T${clock}`, zone);
  if (word) return onDay(DAY_WORDS[word] ?? 0);
  // A time of day alone is its nearest occurrence in that direction: at 00:30, `23:50` was forty minutes ago.
  const today = onDay(0);
  if ('fault' in today) return today;
  if (direction === 'past') return today.at > now ? onDay(-1) : today;
  return today.at < now ? onDay(1) : today;
}

function resolve(wallClock: string, zone: string | undefined): TypedTime {
  const at = parseInstant(wallClock + (zone ?? 'Z'));
  if (typeof at === 'string') return { fault: at };
  // Without its `Z`, an ISO time is read in the local zone.
  return zone ? { at } : inLocalZone(Date.parse(new Date(at).toISOString().slice(0, -1)));
}

/** The date, some days from now, in a zone or else in the local one. */
function dateIn(zone: string | undefined, now: number, days: number): string {
  const offsetMs = zone
    ? -Number(parseInstant(`1970-01-01T00:00${zone}`))
    : new Date(now).getTimezoneOffset() * -60_000;
  return new Date(now + (offsetMs || 0) + days * DAY).toISOString().slice(0, 10);
}

const inLocalZone = (at: number): TypedTime => ({ at, taken: `${localTime(at)} in ${zoneName()}` });
