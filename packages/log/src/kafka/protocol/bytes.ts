// Kafka's primitive types, for the two requests that carry records. Offsets and times fit a double.

import { type Field, lengthOf, writeField } from '../../field.ts';

const WORD = 2 ** 32;

/** Throws a `RangeError` rather than read past the end. */
export class Reader {
  constructor(
    readonly buffer: Buffer,
    public at = 0,
  ) {}

  get remaining(): number {
    return this.buffer.length - this.at;
  }

  /** Gives the position before the move. */
  skip(length: number): number {
    if (length < 0 || length > this.remaining) throw new RangeError('the data is cut short');
    this.at += length;
    return this.at - length;
  }

  isAt(bytes: Buffer): boolean {
    for (let index = 0; index < bytes.length; index++) if (bytes[index] !== this.buffer[this.at + index]) return false;
    return true;
  }

  int16(): number {
    return this.buffer.readInt16BE(this.skip(2));
  }

  int32(): number {
    return this.buffer.readInt32BE(this.skip(4));
  }

  int64(): number {
    return this.int32() * WORD + this.buffer.readUInt32BE(this.skip(4));
  }

  /** Zigzag, of up to 53 bits. */
  varint(): number {
    let zigzag = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.buffer[this.skip(1)] as number;
      zigzag += (byte & 127) * scale;
      if (byte < 128) return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
    }
  }

  /** A view, not a copy. */
  bytes(length: number): Buffer {
    return this.buffer.subarray(this.skip(length), this.at);
  }

  varBytes(): Buffer | null {
    const length = this.varint();
    return length < 0 ? null : this.bytes(length);
  }

  string(): string {
    return this.bytes(this.int16()).toString();
  }

  array<Item>(item: () => Item): Item[] {
    const items: Item[] = [];
    for (let count = this.int32(); count > 0; count--) items.push(item());
    return items;
  }
}

export class Writer {
  readonly buffer: Buffer;
  at = 0;

  /** Writes over `spare` if that is large enough. */
  constructor(capacity: number, spare?: Buffer) {
    this.buffer = spare && spare.length >= capacity ? spare : Buffer.allocUnsafe(capacity);
  }

  int8(value: number): this {
    this.at = this.buffer.writeInt8(value, this.at);
    return this;
  }

  int16(value: number): this {
    this.at = this.buffer.writeInt16BE(value, this.at);
    return this;
  }

  int32(value: number): this {
    this.at = this.buffer.writeInt32BE(value, this.at);
    return this;
  }

  int64(value: number): this {
    return this.int32(Math.floor(value / WORD)).int32(value | 0);
  }

  /** Zigzag, of up to 32 bits. */
  varint(value: number): this {
    let zigzag = ((value << 1) ^ (value >> 31)) >>> 0;
    for (; zigzag > 127; zigzag >>>= 7) this.buffer[this.at++] = zigzag | 128;
    this.buffer[this.at++] = zigzag;
    return this;
  }

  varBytes(value: Field | null | undefined): this {
    if (value === null || value === undefined) return this.varint(-1);
    return this.varint(lengthOf(value)).#raw(value);
  }

  string(value: string): this {
    return this.int16(Buffer.byteLength(value)).#raw(value);
  }

  written(): Buffer {
    return this.buffer.subarray(0, this.at);
  }

  #raw(value: Field): this {
    this.at = writeField(value, this.buffer, this.at);
    return this;
  }
}

/** Of a number that is not negative. */
export const varintSize = (value: number): number => Math.ceil((33 - Math.clz32(value)) / 7);

export function varBytesSize(value: Field | null | undefined): number {
  const length = value ? lengthOf(value) : 0;
  return varintSize(length) + length;
}
