/** Numbers as JSON text, without the loss of a digit. */

import type { Long } from 'protobufjs';

/** Turning more into digits takes quadratic time, and no database holds such a number. */
const MOST_DECIMAL_BYTES = 1024;
const LARGEST_SCALE = 2500;
/** Up to here, the high half of a 64-bit integer leaves it exact in a double. */
const EXACT_HIGH = 2 ** 20;

export const bigIntOf = ({ low, high, unsigned }: Long): bigint =>
  (BigInt(unsigned ? high >>> 0 : high) << 32n) + BigInt(low >>> 0);

/** A string, since a receiver's JSON parser would round the number. */
export function longJson(long: Long): string {
  const { low, high } = long;
  return `"${high >= 0 && high < EXACT_HIGH ? high * 2 ** 32 + (low >>> 0) : bigIntOf(long)}"`;
}

/** JSON has no NaN or infinity, so these are strings. */
export const doubleJson = (value: number): string => (Number.isFinite(value) ? `${value}` : `"${value}"`);

/** The fewest digits that give the same 32-bit float: 0.1, not 0.10000000149011612. */
export function floatJson(value: number): string {
  for (let digits = 6; digits <= 9; digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (Math.fround(shorter) === value) return doubleJson(shorter);
  }
  return doubleJson(value);
}

/** From a big-endian two's complement integer. Trailing zeros stay, as the scale gives them. */
export function decimalJson(unscaled: Buffer, scale: number): string {
  if (unscaled.length > MOST_DECIMAL_BYTES || Math.abs(scale) > LARGEST_SCALE) {
    throw new Error(`a decimal has more than ${MOST_DECIMAL_BYTES} bytes, or a scale beyond ${LARGEST_SCALE}`);
  }
  return `"${scaled(BigInt.asIntN(8 * unscaled.length, BigInt(`0x0${unscaled.toString('hex')}`)), scale)}"`;
}

/** The digits of `value` with the point moved `scale` places to the left. */
export function scaled(value: bigint, scale: number): string {
  if (scale <= 0) return `${value * 10n ** BigInt(-scale)}`;
  const digits = String(value < 0n ? -value : value).padStart(scale + 1, '0');
  return `${value < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}
