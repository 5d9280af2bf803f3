import { randomBytes } from 'node:crypto';

const RANDOM_DIGITS = 15;

/** Every attempt has an id, so both halves are made for many at once. */
let time = { ms: -1, digits: '' };
let random = '';

/** An id such as `wh_…` that sorts by time: 11 hex digits of `now`, then 60 random bits. */
export function newId(prefix: string, now: number): string {
  if (now !== time.ms) time = { ms: now, digits: Math.floor(now).toString(16).padStart(11, '0') };
  if (random === '') random = randomBytes(128 * RANDOM_DIGITS).toString('hex');
  const id = `${prefix}_${time.digits}${random.slice(0, RANDOM_DIGITS)}`;
  random = random.slice(RANDOM_DIGITS);
  return id;
}
