import type { TopicPartition } from '../../port.ts';
import { Reader, Writer } from './bytes.ts';
import type { RawRequest } from './kafkajs.ts';
import { byTopic } from './messages.ts';

const ALL_REPLICAS = -1;
const NO_TRANSACTION = -1;

export interface Produced extends TopicPartition {
  errorCode: number;
  baseOffset: number;
}

/** Produce, version 7, with one batch for each partition. The broker waits up to `timeoutMs` for its replicas. */
export function produceRequest(
  batches: readonly (TopicPartition & { batch: Buffer })[],
  timeoutMs: number,
): RawRequest {
  const topics = byTopic(batches);
  const body = [new Writer(12).int16(NO_TRANSACTION).int16(ALL_REPLICAS).int32(timeoutMs).int32(topics.length).buffer];
  for (const { topic, partitions } of topics) {
    body.push(new Writer(6 + Buffer.byteLength(topic)).string(topic).int32(partitions.length).buffer);
    for (const { partition, batch } of partitions) {
      body.push(new Writer(8).int32(partition).int32(batch.length).buffer, batch);
    }
  }
  return { apiKey: 0, version: 7, body };
}

export function produceAnswer(payload: Buffer): { partitions: Produced[]; throttleMs: number } {
  const reader = new Reader(payload);
  const partitions: Produced[] = [];
  reader.array(() => {
    const topic = reader.string();
    reader.array(() => {
      partitions.push({ topic, partition: reader.int32(), errorCode: reader.int16(), baseOffset: reader.int64() });
      // The time of the append, and the log's start.
      reader.skip(16);
    });
  });
  return { partitions, throttleMs: reader.int32() };
}
