/**
 * Checks JSON text and finds the values in it, without building them. Their bytes can then be used without a rewrite, and
 * a payload is checked in little over half the time of `JSON.parse`, with no garbage.
 * The caller sees to it that the bytes are UTF-8.
 */

export interface Span {
  start: number;
  end: number;
}

/** A member of an object, or an element of an array, whose name is then its index. */
export interface Child extends Span {
  name: string;
}

/** An enum, since the bundler writes its members into the loops as numbers. */
enum Byte {
  quote = 0x22,
  plus = 0x2b,
  comma = 0x2c,
  minus = 0x2d,
  dot = 0x2e,
  zero = 0x30,
  colon = 0x3a,
  openArray = 0x5b,
  backslash = 0x5c,
  e = 0x65,
  u = 0x75,
  openObject = 0x7b,
  /** Each closing bracket is this far above its opening one. */
  toCloser = 2,
}
const INVALID = -1;

const tableOf = (pattern: RegExp) =>
  Uint8Array.from({ length: 256 }, (_, byte) => +pattern.test(String.fromCharCode(byte)));
const SPACE = tableOf(/[ \t\r\n]/);
const DIGIT = tableOf(/\d/);
const HEX = tableOf(/[\da-f]/i);
const UNESCAPED = tableOf(/[ !#-[\]-\xff]/);
const ESCAPE = tableOf(/["\\/bfnrt]/);
const LITERALS = ['true', 'false', 'null'].map((word) => Buffer.from(word));

/** Past the end there is a zero, which no rule takes. */
const byteAt = (json: Buffer, at: number) => (at < json.length ? (json[at] as number) : 0);

function skip(json: Buffer, from: number, table: Uint8Array): number {
  let at = from;
  while (at < json.length && table[json[at] as number] === 1) at++;
  return at;
}

const skipSpace = (json: Buffer, at: number) => (byteAt(json, at) > 0x20 ? at : skip(json, at, SPACE));

/** To the next quote, backslash or control character, four bytes at a time: each term borrows where it has a match. */
function skipText(json: Buffer, words: DataView, from: number): number {
  for (let at = from; ; at += 4) {
    if (at + 4 > json.length) return skip(json, at, UNESCAPED);
    const word = words.getInt32(at, true);
    const stops = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
    if (stops !== 0) return at + ((31 - Math.clz32(stops & -stops)) >> 3);
  }
}

function endOfString(json: Buffer, words: DataView, start: number): number {
  for (let at = skipText(json, words, start + 1); ; at = skipText(json, words, at + 2)) {
    if (byteAt(json, at) === Byte.quote) return at + 1;
    if (byteAt(json, at) !== Byte.backslash) return INVALID;
    const escaped = byteAt(json, at + 1);
    if (escaped !== Byte.u && ESCAPE[escaped] === 0) return INVALID;
    if (escaped === Byte.u) for (let hex = 2; hex < 6; hex++) if (HEX[byteAt(json, at + hex)] === 0) return INVALID;
  }
}

function endOfDigits(json: Buffer, start: number): number {
  const end = skip(json, start, DIGIT);
  return end > start ? end : INVALID;
}

function endOfNumber(json: Buffer, start: number): number {
  let at = byteAt(json, start) === Byte.minus ? start + 1 : start;
  at = byteAt(json, at) === Byte.zero ? at + 1 : endOfDigits(json, at);
  if (at !== INVALID && byteAt(json, at) === Byte.dot) at = endOfDigits(json, at + 1);
  if (at === INVALID || (byteAt(json, at) | 0x20) !== Byte.e) return at;
  const sign = byteAt(json, at + 1);
  return endOfDigits(json, sign === Byte.plus || sign === Byte.minus ? at + 2 : at + 1);
}

function endOfScalar(json: Buffer, words: DataView, start: number): number {
  const first = byteAt(json, start);
  if (first === Byte.quote) return endOfString(json, words, start);
  if (first < Byte.colon) return endOfNumber(json, start);
  for (const word of LITERALS) {
    let length = 0;
    while (length < word.length && word[length] === byteAt(json, start + length)) length++;
    if (length === word.length) return start + length;
  }
  return INVALID;
}

/** The children of the value that the span holds; none for a scalar. `undefined` unless it holds exactly one value. */
export function childSpans(json: Buffer, span: Span = { start: 0, end: json.length }): Child[] | undefined {
  const words = new DataView(json.buffer, json.byteOffset, json.length);
  const children: Child[] = [];
  /** The opening brackets around the one in `inside`. */
  const outer: number[] = [];
  let inside = 0;
  let name = '';
  let start = 0;
  for (let at = skipSpace(json, span.start); ; at = skipSpace(json, at + 1)) {
    if (inside === Byte.openObject) {
      const nameEnd = byteAt(json, at) === Byte.quote ? endOfString(json, words, at) : INVALID;
      if (nameEnd === INVALID) return undefined;
      if (outer.length === 1) name = textAt(json, at, nameEnd);
      at = skipSpace(json, nameEnd);
      if (byteAt(json, at) !== Byte.colon) return undefined;
      at = skipSpace(json, at + 1);
    } else if (outer.length === 1) name = String(children.length);
    if (outer.length === 1) start = at;

    const first = byteAt(json, at);
    if (first === Byte.openObject || first === Byte.openArray) {
      const next = skipSpace(json, at + 1);
      if (byteAt(json, next) !== first + Byte.toCloser) {
        outer.push(inside);
        inside = first;
        continue;
      }
      at = next + 1;
    } else at = endOfScalar(json, words, at);
    if (at === INVALID) return undefined;

    // A value has ended, and with it perhaps those around it.
    for (; ; at++) {
      if (outer.length === 0) return skipSpace(json, at) >= span.end ? children : undefined;
      if (outer.length === 1) children.push({ name, start, end: at });
      at = skipSpace(json, at);
      if (byteAt(json, at) === Byte.comma) break;
      if (byteAt(json, at) !== inside + Byte.toCloser) return undefined;
      inside = outer.pop() as number;
    }
  }
}

function textAt(json: Buffer, start: number, end: number): string {
  const text = json.toString('utf8', start + 1, end - 1);
  return text.includes('\\') ? JSON.parse(`"${text}"`) : text;
}

/** Of a repeated name the last counts, as in `JSON.parse`. */
export const childNamed = (children: readonly Child[] | undefined, name: string): Child | undefined =>
  children?.findLast((child) => child.name === name);

/** The value at a path of names, below the whole text or below `from`. */
export function spanAt(json: Buffer, path: readonly string[], from?: Span): Span | undefined {
  let span: Span | undefined = from ?? { start: 0, end: json.length };
  for (const name of path) span = span && childNamed(childSpans(json, span), name);
  return span;
}

export function bytesAt(json: Buffer, path: readonly string[]): Buffer | undefined {
  const span = spanAt(json, path);
  return span && json.subarray(span.start, span.end);
}

/** A value that may name something. An integer is a `bigint`, so that no digit is lost; anything else is as parsed. */
export function nameAt(json: Buffer, span: Span | undefined): unknown {
  if (span === undefined) return undefined;
  if (json[span.start] === Byte.quote && json[span.end - 1] === Byte.quote) return textAt(json, span.start, span.end);
  const text = json.toString('utf8', span.start, span.end).trim();
  return /^-?\d{1,1000}$/.test(text) ? BigInt(text) : JSON.parse(text);
}

/** Why `childSpans` refused the text, in the words of `JSON.parse`. */
export function jsonFault(json: Buffer): string {
  try {
    JSON.parse(json.toString());
  } catch (error) {
    return (error as SyntaxError).message;
  }
  throw new Error('the JSON checker refused what JSON.parse takes');
}
