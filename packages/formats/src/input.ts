import protobuf from 'protobufjs';

/**
 * A reader that never passes the end of its bytes. It serves Avro too, whose integers and lengths are Protobuf's zigzag
 * varints and whose floats are the same.
 */
export class Input extends protobuf.BufferReader {
  declare buf: Buffer;
  depth = 0;

  /** The inherited one takes a string that was cut short for a whole one. */
  override string(): string {
    return this.text('utf8', this.uint32());
  }

  text(encoding: BufferEncoding, length = this.sint32()): string {
    return this.buf.toString(encoding, this.pass(length), this.pos);
  }

  slice(length = this.sint32()): Buffer {
    return this.buf.subarray(this.pass(length), this.pos);
  }

  /** Passes over `length` bytes, and gives where they start. */
  private pass(length: number): number {
    if (length < 0 || length > this.len - this.pos) throw new Error('a length reaches past the end');
    this.pos += length;
    return this.pos - length;
  }
}
