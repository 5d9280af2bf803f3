import { randomUUID } from 'node:crypto';

/** An id such as `wh_…` that sorts by time: 11 hex digits of `now`, then 60 random bits. */
export function newId(prefix: string, now: number): string {
  const random = randomUUID();
  return `${prefix}_${Math.floor(now).toString(16).padStart(11, '0')}${random.slice(0, 3)}${random.slice(24)}`;
}
