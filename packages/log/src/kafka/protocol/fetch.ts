import type { TopicPartition } from '../../port.ts';
import { Reader, Writer } from './bytes.ts';
import type { RawRequest } from './kafkajs.ts';
import { byTopic, READ_COMMITTED } from './messages.ts';

/** A broker passes both limits where the first batch alone is larger. */
export const PARTITION_FETCH_BYTES = 1024 * 1024;
const FETCH_BYTES = 4 * PARTITION_FETCH_BYTES;
const NONE = -1;

export interface Fetched extends TopicPartition {
  errorCode: number;
  /** The offset up to which the partition can be read now. */
  end: number;
  aborted: { producerId: bigint; firstOffset: number }[];
  data: Buffer;
}

/** Fetch, version 10, without a session. The broker answers at the first byte, or after `waitMs`. */
export function fetchRequest(wanted: readonly (TopicPartition & { next: number })[], waitMs: number): RawRequest {
  const topics = byTopic(wanted);
  const names = topics.reduce((sum, { topic }) => sum + 6 + Buffer.byteLength(topic), 0);
  const writer = new Writer(33 + names + 28 * wanted.length);
  writer.int32(NONE).int32(waitMs).int32(1).int32(FETCH_BYTES).int8(READ_COMMITTED).int32(0).int32(NONE);
  writer.int32(topics.length);
  for (const { topic, partitions } of topics) {
    writer.string(topic).int32(partitions.length);
    for (const { partition, next } of partitions) {
      writer.int32(partition).int32(NONE).int64(next).int64(NONE).int32(PARTITION_FETCH_BYTES);
    }
  }
  return { apiKey: 1, version: 10, body: [writer.int32(0).written()] };
}

export function fetchAnswer(payload: Buffer): { partitions: Fetched[]; throttleMs: number } {
  const reader = new Reader(payload);
  const throttleMs = reader.int32();
  // The error and the id of a session.
  reader.skip(6);
  const partitions: Fetched[] = [];
  reader.array(() => {
    const topic = reader.string();
    reader.array(() => {
      const [partition, errorCode, _highWatermark] = [reader.int32(), reader.int16(), reader.int64()];
      const [end, _start] = [reader.int64(), reader.int64()];
      const aborted = reader.array(() => ({
        producerId: payload.readBigInt64BE(reader.skip(8)),
        firstOffset: reader.int64(),
      }));
      partitions.push({ topic, partition, errorCode, end, aborted, data: reader.bytes(Math.max(reader.int32(), 0)) });
    });
  });
  return { partitions, throttleMs };
}
