/** Finds values inside JSON text that is known to be valid, so that their bytes can be used without a rewrite. */

export interface Span {
  start: number;
  end: number;
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const OPEN_OBJECT = 0x7b;
const opens = (byte: number) => (byte | 0x20) === OPEN_OBJECT;
const closes = (byte: number) => (byte | 0x20) === 0x7d;

function skipSpace(json: Buffer, from: number): number {
  let at = from;
  while (at < json.length && (json[at] as number) <= 0x20) at++;
  return at;
}

function endOfString(json: Buffer, start: number): number {
  let at = start + 1;
  while (at < json.length && json[at] !== QUOTE) at += json[at] === BACKSLASH ? 2 : 1;
  return at + 1;
}

function endOfValue(json: Buffer, start: number): number {
  let depth = 0;
  let at = start;
  while (at < json.length) {
    const byte = json[at] as number;
    if (depth === 0 && (byte === COMMA || byte <= 0x20 || closes(byte))) break;
    if (opens(byte)) depth++;
    else if (closes(byte)) depth--;
    at = byte === QUOTE ? endOfString(json, at) : at + 1;
  }
  return at;
}

/** The members of the object, or the elements of the array, that starts at `start`. An element's name is its index. */
export function childSpans(json: Buffer, start = 0): (Span & { name: string })[] {
  const children: (Span & { name: string })[] = [];
  const open = skipSpace(json, start);
  if (!opens(json[open] ?? 0)) return children;
  let at = skipSpace(json, open + 1);
  while (at < json.length && !closes(json[at] as number)) {
    let name = String(children.length);
    if (json[open] === OPEN_OBJECT) {
      const nameEnd = endOfString(json, at);
      name = JSON.parse(json.toString('utf8', at, nameEnd));
      at = skipSpace(json, skipSpace(json, nameEnd) + 1);
    }
    const end = endOfValue(json, at);
    children.push({ name, start: at, end });
    at = skipSpace(json, end);
    if (json[at] === COMMA) at = skipSpace(json, at + 1);
  }
  return children;
}

/** The value at a path of names. Of a repeated name the last counts, as in `JSON.parse`. */
export function spanAt(json: Buffer, path: readonly string[]): Span | undefined {
  let span: Span | undefined = { start: 0, end: json.length };
  for (const name of path) span = span && childSpans(json, span.start).findLast((child) => child.name === name);
  return span;
}

export function bytesAt(json: Buffer, path: readonly string[]): Buffer | undefined {
  const span = spanAt(json, path);
  return span && json.subarray(span.start, span.end);
}
