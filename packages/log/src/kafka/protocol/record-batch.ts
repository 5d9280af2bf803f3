// Kafka's record batch, format 2: https://kafka.apache.org/documentation/#recordbatch

import type { RecordHeaders } from '@hookline/core';
import { crc32c } from '@node-rs/crc32';
import type { LogRecord, NewRecord } from '../../port.ts';
import { Reader, varBytesSize, varintSize, Writer } from './bytes.ts';
import { decompress } from './decompress.ts';

const FORMAT = 2;
/** Where the fields of a batch's header begin. */
const AT = { length: 8, epoch: 12, format: 16, crc: 17, attributes: 21, producerId: 43, count: 57, records: 61 };
const ATTRIBUTE = { codec: 7, logAppendTime: 8, transactional: 16, control: 32 };
const NO_HEADERS: RecordHeaders = Object.freeze(Object.create(null));
/** A record's length, attributes, time delta and offset delta, at their longest. */
const RECORD_PREFIX_BYTES = 12;

/** Of the key, value and headers as a batch holds them. */
export function contentSize({ key, value, headers }: NewRecord): number {
  let size = varBytesSize(key) + varBytesSize(value);
  let count = 0;
  for (const name in headers) {
    size += varBytesSize(name) + varBytesSize(headers[name]);
    count++;
  }
  return size + varintSize(count);
}

/** An uncompressed batch outside any transaction. `size` is the record's `contentSize`. It may lie in `spare`. */
export function encodeBatch(
  entries: readonly { record: NewRecord; size: number }[],
  nowMs: number,
  spare?: Buffer,
): Buffer {
  const writer = new Writer(
    entries.reduce((sum, { size }) => sum + RECORD_PREFIX_BYTES + size, AT.records),
    spare,
  );
  const none = -1;
  writer.int64(0).int32(0).int32(none).int8(FORMAT).int32(0).int16(0);
  writer.int32(entries.length - 1);
  writer.int64(nowMs).int64(nowMs).int64(none).int16(none).int32(none).int32(entries.length);
  entries.forEach(({ record: { key, value, headers }, size }, index) => {
    writer.varint(2 + varintSize(index) + size);
    writer.int8(0).varint(0).varint(index).varBytes(key).varBytes(value);
    writer.varint(headers ? Object.keys(headers).length : 0);
    for (const name in headers) writer.varBytes(name).varBytes(headers[name]);
  });
  const batch = writer.written();
  batch.writeInt32BE(batch.length - AT.epoch, AT.length);
  batch.writeUInt32BE(crc32c(batch.subarray(AT.attributes)), AT.crc);
  return batch;
}

/** A stored batch whose records are not decoded yet. */
export interface StoredBatch {
  /** The offset after it, even where compaction has removed its last records. */
  next: number;
  /** Set in a transaction. */
  producerId: bigint | undefined;
  /** Marks the end of a transaction, and holds nothing for a reader. */
  control: boolean;
  decode(): LogRecord[];
}

/** The whole batches of a fetch. The broker cuts the last one short where the size limit falls. */
export function* storedBatches(data: Buffer): Generator<StoredBatch> {
  for (const reader = new Reader(data); reader.remaining > AT.format; ) {
    const format = data[reader.at + AT.format];
    if (format !== FORMAT) throw new Error(`it has message format ${format}, and only format ${FORMAT} is read`);
    const size = AT.epoch + data.readInt32BE(reader.at + AT.length);
    if (size > reader.remaining) return;
    yield storedBatch(reader.bytes(size));
  }
}

function storedBatch(batch: Buffer): StoredBatch {
  if (crc32c(batch.subarray(AT.attributes)) !== batch.readUInt32BE(AT.crc)) throw new Error('its checksum is wrong');
  const baseOffset = new Reader(batch).int64();
  const header = new Reader(batch, AT.attributes);
  const [attributes, lastDelta, firstTime, lastTime] = [header.int16(), header.int32(), header.int64(), header.int64()];
  return {
    next: baseOffset + lastDelta + 1,
    producerId: attributes & ATTRIBUTE.transactional ? batch.readBigInt64BE(AT.producerId) : undefined,
    control: (attributes & ATTRIBUTE.control) !== 0,
    decode() {
      const records: LogRecord[] = [];
      const count = batch.readInt32BE(AT.count);
      if (count === 0) return records;
      const reader = new Reader(decompress(attributes & ATTRIBUTE.codec, batch.subarray(AT.records)));
      const names: HeaderName[] = [];
      while (records.length < count) {
        const end = reader.varint() + reader.at;
        reader.skip(1);
        const ownTime = firstTime + reader.varint();
        records.push({
          offset: baseOffset + reader.varint(),
          timestamp: attributes & ATTRIBUTE.logAppendTime ? lastTime : ownTime,
          key: reader.varBytes(),
          value: reader.varBytes(),
          headers: decodeHeaders(reader, names),
        });
        reader.skip(end - reader.at);
      }
      return records;
    },
  };
}

interface HeaderName {
  bytes: Buffer;
  text: string;
}

/** `names` are those of the record before. They nearly always come again, and then need no decoding. */
function decodeHeaders(reader: Reader, names: HeaderName[]): RecordHeaders {
  const count = reader.varint();
  if (count === 0) return NO_HEADERS;
  const headers: Record<string, Buffer | undefined> = Object.create(null);
  for (let index = 0; index < count; index++) {
    const length = reader.varint();
    let name = names[index];
    if (name?.bytes.length === length && reader.isAt(name.bytes)) reader.skip(length);
    else {
      const bytes = reader.bytes(length);
      name = names[index] = { bytes, text: bytes.toString() };
    }
    headers[name.text] = reader.varBytes() ?? undefined;
  }
  return headers;
}
