/** Times as JSON text in RFC 3339. One that has no such form, such as a year past 9999, keeps its digits in a string. */

const FIRST_SECOND = -62_167_219_200n;
const LAST_SECOND = 253_402_300_799n;
const DAY_SECONDS = 86_400n;
const TICKS_PER_SECOND = { 0: 1n, 3: 1000n, 6: 1_000_000n, 9: 1_000_000_000n };

/** Of the fraction of a second. */
export type Digits = keyof typeof TICKS_PER_SECOND;

/** Without a zone. `ticks` are the units of the last digit since 1970. */
function dateTimeOf(ticks: bigint, digits: Digits): string | undefined {
  const perSecond = TICKS_PER_SECOND[digits];
  const fraction = ((ticks % perSecond) + perSecond) % perSecond;
  const seconds = (ticks - fraction) / perSecond;
  if (seconds < FIRST_SECOND || seconds > LAST_SECOND) return undefined;
  const whole = new Date(Number(seconds) * 1000).toISOString().slice(0, 19);
  return digits === 0 ? whole : `${whole}.${String(fraction).padStart(digits, '0')}`;
}

export function timestampJson(ticks: bigint, digits: Digits, zone: 'Z' | '' = 'Z'): string {
  const text = dateTimeOf(ticks, digits);
  return `"${text === undefined ? ticks : text + zone}"`;
}

export const dateJson = (days: number): string =>
  `"${dateTimeOf(BigInt(days) * DAY_SECONDS, 0)?.slice(0, 10) ?? days}"`;

export function timeOfDayJson(ticks: bigint, digits: Digits): string {
  const withinDay = ticks >= 0n && ticks < DAY_SECONDS * TICKS_PER_SECOND[digits];
  return `"${withinDay ? dateTimeOf(ticks, digits)?.slice(11) : ticks}"`;
}

/** Nanoseconds in as few of 0, 3, 6 or 9 digits as keep them exact. */
export function fewestDigits(nanoseconds: bigint): [ticks: bigint, digits: Digits] {
  const per = (digits: Digits) => TICKS_PER_SECOND[9] / TICKS_PER_SECOND[digits];
  const digits = ([0, 3, 6] as const).find((count) => nanoseconds % per(count) === 0n) ?? 9;
  return [nanoseconds / per(digits), digits];
}
