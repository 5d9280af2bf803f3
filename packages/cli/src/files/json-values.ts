import { Failure } from '../program/failure.ts';

export interface JsonValue {
  /** As they stand in the input. They may not be valid JSON; the caller checks. */
  bytes: Buffer;
  /** `line 3`, or `line 1, item 40` within an array. */
  place: string;
}

const [LINE_FEED, SPACE, QUOTE, COMMA, BACKSLASH] = [0x0a, 0x20, 0x22, 0x2c, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const BOM = [0xef, 0xbb, 0xbf];

/**
 * Cuts a stream into its objects without parsing them, so that their bytes survive: one object, one after another on
 * any number of lines, or the elements of an array. It holds one value at a time. Anything that is no object runs to the
 * end of its line, so that the values after it can still be checked.
 */
export class JsonSplitter {
  #line = 1;
  /** Elements so far; `undefined` outside an array. */
  #items: number | undefined;
  #open: { place: string; parts: Buffer[]; length: number; isObject: boolean } | undefined;
  #depth = 0;
  #inString = false;
  #escaped = false;

  constructor(private readonly maxBytes: number) {}

  /** The values that end in this chunk. */
  *push(chunk: Buffer): Generator<JsonValue> {
    for (let at = 0; at < chunk.length; ) {
      if (!this.#open) at = this.#seek(chunk, at);
      const open = this.#open;
      if (!open) return;
      const end = open.isObject ? this.#endOfObject(chunk, at) : chunk.indexOf(LINE_FEED, at);
      open.parts.push(chunk.subarray(at, end < 0 ? undefined : end));
      open.length += (end < 0 ? chunk.length : end) - at;
      if (open.length > this.maxBytes) {
        throw new Failure(`${open.place}: what starts here is over ${this.maxBytes} bytes, or lacks its closing brace`);
      }
      if (end < 0) return;
      yield* this.#close();
      at = end;
    }
  }

  /** What was left unfinished. */
  *end(): Generator<JsonValue> {
    if (this.#open?.isObject) throw new Failure(`${this.#open.place}: the object that starts here is never closed`);
    yield* this.#close();
    if (this.#items !== undefined) throw new Failure(`line ${this.#line}: the array is never closed; is it cut short?`);
  }

  *#close(): Generator<JsonValue> {
    if (!this.#open) return;
    const { parts, place } = this.#open;
    this.#open = undefined;
    yield { bytes: parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts), place };
  }

  /** Passes what stands between values, and opens the next one. */
  #seek(chunk: Buffer, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (byte === LINE_FEED) this.#line++;
      else if (byte === OPEN_ARRAY && this.#items === undefined) this.#items = 0;
      else if (byte === CLOSE_ARRAY && this.#items !== undefined) this.#items = undefined;
      else if (byte > SPACE && byte !== COMMA && !BOM.includes(byte)) {
        const place = `line ${this.#line}${this.#items === undefined ? '' : `, item ${++this.#items}`}`;
        this.#open = { place, parts: [], length: 0, isObject: byte === OPEN_OBJECT };
        return at;
      }
    }
    return chunk.length;
  }

  /** Just past the object's last byte, or -1. A line that ends inside a string ends the object, which is then invalid. */
  #endOfObject(chunk: Buffer, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === LINE_FEED && this.#inString) {
        [this.#depth, this.#inString, this.#escaped] = [0, false, false];
        return at;
      }
      if (this.#escaped) this.#escaped = false;
      else if (byte === QUOTE) this.#inString = !this.#inString;
      else if (this.#inString) this.#escaped = byte === BACKSLASH;
      else if (byte === LINE_FEED) this.#line++;
      else if (byte === OPEN_OBJECT) this.#depth++;
      else if (byte === CLOSE_OBJECT && --this.#depth === 0) return at + 1;
    }
    return -1;
  }
}

/** The input's values, in the groups in which they arrive. Those before a fault come before it is thrown. */
export async function* jsonValues(input: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Iterable<JsonValue>> {
  const splitter = new JsonSplitter(maxBytes);
  for await (const chunk of input) yield splitter.push(chunk);
  yield splitter.end();
}
