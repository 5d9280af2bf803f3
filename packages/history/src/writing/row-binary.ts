const FIRST_BYTES = 64 * 1024;
/** Up to this length a loop beats a call into Node, and the UTF-8 of any text still has a one-byte length. */
const SHORT_TEXT = 42;
const LENGTH_BYTES = 4;

/** Rows in ClickHouse's `RowBinary` format. The buffer is used again after `clear`. */
export class RowBinary {
  private buffer = Buffer.allocUnsafeSlow(FIRST_BYTES);
  private view = new DataView(this.buffer.buffer);
  private end = 0;

  bytes(): Buffer {
    return this.buffer.subarray(0, this.end);
  }

  clear(): void {
    this.end = 0;
  }

  uint8(value: number): this {
    const at = this.take(1);
    this.buffer[at] = value;
    return this;
  }

  uint16(value: number): this {
    const at = this.take(2);
    this.view.setUint16(at, value, true);
    return this;
  }

  uint32(value: number): this {
    const at = this.take(4);
    this.view.setUint32(at, value, true);
    return this;
  }

  /** Also a `DateTime64(3)`, from milliseconds. */
  int64(value: number): this {
    return this.uint32(value % 2 ** 32).uint32(Math.floor(value / 2 ** 32));
  }

  /** A `FixedString`, from the first `size` bytes. */
  fixed(bytes: Uint8Array, size: number): this {
    const at = this.take(size);
    for (let index = 0; index < size; index++) this.buffer[at + index] = bytes[index] as number;
    return this;
  }

  text(text: string): this {
    if (text.length > SHORT_TEXT) {
      const at = this.take(LENGTH_BYTES + 3 * text.length);
      return this.closeLong(at, this.buffer.write(text, at + LENGTH_BYTES));
    }
    const at = this.take(1 + 3 * text.length);
    const { buffer } = this;
    let seen = 0;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      buffer[at + 1 + index] = unit;
      seen |= unit;
    }
    const size = seen < 0x80 ? text.length : buffer.write(text, at + 1);
    buffer[at] = size;
    this.end = at + 1 + size;
    return this;
  }

  blob(bytes: Uint8Array): this {
    const at = this.take(LENGTH_BYTES + bytes.length);
    this.buffer.set(bytes, at + LENGTH_BYTES);
    return this.closeLong(at, bytes.length);
  }

  /** A varint that is padded to four bytes can be written after the text that it measures. */
  private closeLong(at: number, size: number): this {
    const groups = (size & 0x7f) | ((size << 1) & 0x7f00) | ((size << 2) & 0x7f0000) | ((size << 3) & 0x7f000000);
    this.view.setUint32(at, groups | 0x808080, true);
    this.end = at + LENGTH_BYTES + size;
    return this;
  }

  private take(size: number): number {
    const at = this.end;
    this.end += size;
    if (this.end > this.buffer.length) {
      const larger = Buffer.allocUnsafeSlow(2 * this.end);
      this.buffer.copy(larger, 0, 0, at);
      this.buffer = larger;
      this.view = new DataView(larger.buffer);
    }
    return at;
  }
}
