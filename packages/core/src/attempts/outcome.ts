import { HOUR, MINUTE, SECOND } from '../duration.ts';
import type { Attempt } from '../records/facts.ts';

export const DEFAULT_SCHEDULE_MS = [30 * SECOND, 2 * MINUTE, 10 * MINUTE, HOUR, 6 * HOUR] as const;
export const LONGEST_RETRY_AFTER_MS = 6 * HOUR;

export type Outcome =
  | { kind: 'delivered' | 'gone' | 'exhausted' }
  /** `notBefore` is the receiver's own wish, or 0. */
  | { kind: 'retry'; tierMs: number; notBefore: number };

/** What follows from an attempt that ended at `now`. */
export function outcomeOf(attempt: Attempt, scheduleMs: readonly number[], now: number): Outcome {
  if (attempt.code === undefined) return { kind: 'delivered' };
  const { response } = attempt;
  if (response?.status === 410) return { kind: 'gone' };
  const tierMs = scheduleMs[attempt.number - 1];
  if (tierMs === undefined) return { kind: 'exhausted' };
  const wish = response?.status === 429 || response?.status === 503 ? response.headers['retry-after'] : undefined;
  return { kind: 'retry', tierMs, notBefore: wish === undefined ? 0 : retryAfter(wish.trim(), now) };
}

/** RFC 9110: whole seconds, or a date in one of three forms that all start with the weekday and are in GMT. */
function retryAfter(text: string, now: number): number {
  let at = Number.NaN;
  if (/^\d+$/.test(text)) at = now + Number(text) * SECOND;
  else if (/^[a-z]{3,9},? .*\d\d:\d\d:\d\d/i.test(text))
    at = Date.parse(/:\d\d \d{4}$/.test(text) ? `${text} GMT` : text);
  return Number.isNaN(at) ? 0 : Math.min(at, now + LONGEST_RETRY_AFTER_MS);
}
