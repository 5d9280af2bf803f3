import { crc32 } from 'node:zlib';
import { type Field, lengthOf, writeField } from '../field.ts';
import type { LogRecord, NewRecord } from '../port.ts';

/**
 * The unit that is written and checked: records with consecutive offsets and one timestamp. Numbers are little-endian.
 *
 *     frame   length (4) | the length's complement (4) | CRC-32 of the rest (4) | offset (6) | time (6) | count (4) | records
 *     record  key | value | number of headers (4) | each header's name and value
 *
 * A key, value or name is its length (4; -1 for none) and its bytes.
 */
export interface Frame {
  bytes: Buffer;
  /** Of its first record. */
  offset: number;
  /** The offset after its last record. */
  next: number;
  timestamp: number;
}

type Optional = Field | null | undefined;
export type Content = Pick<NewRecord, 'key' | 'value'> & { headers?: Readonly<Record<string, Optional>> };

export const FRAME_HEADER_BYTES = 28;
const CHECKED_FROM = 12;
/** A frame is read whole, so it is closed at this size. A larger record has one to itself. */
const FRAME_BYTES = 256 * 1024;
const NO_HEADERS = Object.freeze({});

const fieldBytes = (field: Optional) => 4 + (field == null ? 0 : lengthOf(field));

export function recordBytes({ key, value, headers }: Content): number {
  let bytes = fieldBytes(key) + fieldBytes(value) + 4;
  for (const name in headers) bytes += fieldBytes(name) + fieldBytes(headers[name]);
  return bytes;
}

export function encodeFrames(records: readonly Content[], offset: number, timestamp: number): Frame[] {
  const frames: Frame[] = [];
  let start = 0;
  let bytes = 0;
  const closeAt = (end: number) => {
    frames.push(encodeFrame(records.slice(start, end), bytes, offset + start, timestamp));
    start = end;
    bytes = 0;
  };
  records.forEach((record, index) => {
    const size = recordBytes(record);
    if (bytes > 0 && bytes + size > FRAME_BYTES) closeAt(index);
    bytes += size;
  });
  if (bytes > 0) closeAt(records.length);
  return frames;
}

function encodeFrame(records: readonly Content[], size: number, offset: number, timestamp: number): Frame {
  const bytes = Buffer.allocUnsafe(FRAME_HEADER_BYTES + size);
  let at = FRAME_HEADER_BYTES;
  const put = (field: Optional) => {
    const start = at + 4;
    at = field == null ? start : writeField(field, bytes, start);
    bytes.writeInt32LE(field == null ? -1 : at - start, start - 4);
  };
  for (const { key, value, headers } of records) {
    put(key);
    put(value);
    at = bytes.writeUInt32LE(headers ? Object.keys(headers).length : 0, at);
    for (const name in headers) {
      put(name);
      put(headers[name]);
    }
  }
  bytes.writeInt32LE(bytes.length, 0);
  bytes.writeInt32LE(~bytes.length, 4);
  bytes.writeUIntLE(offset, 12, 6);
  bytes.writeUIntLE(timestamp, 18, 6);
  bytes.writeUInt32LE(records.length, 24);
  bytes.writeUInt32LE(crc32(bytes.subarray(CHECKED_FROM)), 8);
  return { bytes, offset, next: offset + records.length, timestamp };
}

/** The frame that starts at `at`; or how many bytes it needs, when `data` ends too soon. */
export function frameAt(data: Buffer, at: number): Frame | { needs: number } | 'damaged' {
  if (data.length - at < FRAME_HEADER_BYTES) return { needs: FRAME_HEADER_BYTES };
  const length = data.readInt32LE(at);
  if (length < FRAME_HEADER_BYTES || ~length !== data.readInt32LE(at + 4)) return 'damaged';
  if (data.length - at < length) return { needs: length };
  const bytes = data.subarray(at, at + length);
  if (crc32(bytes.subarray(CHECKED_FROM)) !== bytes.readUInt32LE(8)) return 'damaged';
  const offset = bytes.readUIntLE(12, 6);
  return { bytes, offset, next: offset + bytes.readUInt32LE(24), timestamp: bytes.readUIntLE(18, 6) };
}

/** The records with offsets from `from` up to `to`. Their bytes are views of the frames. */
export function recordsOf(frames: readonly Frame[], from = 0, to = Number.POSITIVE_INFINITY): LogRecord[] {
  const records: LogRecord[] = [];
  for (const { bytes, offset: first, next, timestamp } of frames) {
    let at = FRAME_HEADER_BYTES;
    const take = () => {
      const length = bytes.readInt32LE(at);
      at += 4 + Math.max(length, 0);
      return length < 0 ? null : bytes.subarray(at - length, at);
    };
    for (let offset = first; offset < next && offset < to; offset++) {
      const key = take();
      const value = take();
      const length = bytes.readUInt32LE(at);
      at += 4;
      const headers =
        length === 0 ? NO_HEADERS : Object.fromEntries(Array.from({ length }, () => [String(take()), take()]));
      if (offset >= from) records.push({ offset, timestamp, key, value, headers });
    }
  }
  return records;
}
