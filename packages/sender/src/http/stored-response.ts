import { StringDecoder } from 'node:string_decoder';
import { limits } from '@hookline/core';

/** Kept for the two headers that decide or explain an outcome, however many others come before them. */
const RESERVED_BYTES = 2048;

/** From undici's list of names and values. A header that does not fit is left out whole, so no half secret is kept. */
export function storedHeaders(raw: readonly Buffer[]): Record<string, string> {
  const headers: Record<string, string> = {};
  let room = limits.storedHeaderBytes;
  for (let index = 0; index < raw.length; index += 2) {
    const name = (raw[index] as Buffer).toString('latin1').toLowerCase();
    const value = raw[index + 1] as Buffer;
    const left = room - name.length - value.length;
    if (left < (name === 'retry-after' || name === 'location' ? 0 : RESERVED_BYTES)) continue;
    room = left;
    headers[name] = Object.hasOwn(headers, name) ? `${headers[name]}, ${value.toString()}` : value.toString();
  }
  return headers;
}

/** The start of a body as text, without the character that the cut would split. */
export function storedBody(start: Buffer | undefined): string {
  if (start === undefined) return '';
  if (start.length < limits.storedBodyBytes) return start.toString();
  return new StringDecoder().write(start.subarray(0, limits.storedBodyBytes));
}
