import { z } from 'zod';

/** A space stands for the offset's plus, since that is what an unescaped one becomes in a query string. */
const TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:[.,](\d+))?(?: ?(Z|UTC)| ?([+ -])(\d\d)(?::?(\d\d))?)?)?$/i;
const EXAMPLE = 'such as 2026-01-05T10:00:00Z or 2026-01-05';

/** Milliseconds since the epoch, or what is wrong with the text. A date alone is midnight UTC. */
export function parseInstant(text: string): number | string {
  const match = TIME.exec(text.trim());
  if (!match) return `must be an RFC 3339 time or a date, ${EXAMPLE}`;
  const [, date, clock, seconds = ':00', fraction = '', utc, sign, hours, minutes = '00'] = match;
  if (clock && !utc && !sign) return 'has no time zone: end it with Z, or with an offset such as +03:00';
  const local = `${date}T${clock ?? '00:00'}${seconds}.${fraction.padEnd(3, '0').slice(0, 3)}`;
  const at = Date.parse(sign ? `${local}${sign === '-' ? '-' : '+'}${hours}:${minutes}` : `${local}Z`);
  // `Date` rolls 30 February over into March, so the date must read back as it was written.
  const exists = !Number.isNaN(at) && new Date(`${date}T00:00Z`).toJSON()?.slice(0, 10) === date;
  return exists ? at : 'is not a date or time that exists';
}

/** A time in a request: text on the wire, milliseconds once parsed. */
export const Instant = z
  .string()
  .transform((text, context) => {
    const parsed = parseInstant(text);
    if (typeof parsed === 'number') return parsed;
    context.addIssue({ code: 'custom', message: parsed });
    return z.NEVER;
  })
  .describe('An RFC 3339 time, or a date for midnight UTC.');

/** A time in an answer: RFC 3339, in UTC. */
export const Time = z.string().meta({ format: 'date-time' });

/** The two ends of a time window. */
export const window = {
  from: Instant.optional().describe('Inclusive. An RFC 3339 time, or a date for midnight UTC.'),
  to: Instant.optional().describe('Exclusive.'),
};

export const inOrder = z.refine<{ from?: number; to?: number }>(
  ({ from, to }) => from === undefined || to === undefined || from <= to,
  { path: ['to'], message: 'must not be before "from"' },
);
