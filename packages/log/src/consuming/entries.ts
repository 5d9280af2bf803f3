import {
  bundleParts,
  type Delivery,
  decodeBundle,
  type Fact,
  type Logger,
  messageOf,
  NewerRecordError,
  partitionOf,
  type Topics,
  waitLane,
} from '@hookline/core';
import type { Log, LogRecord, NewRecord, TopicPartition } from '../port.ts';
import type { Feed } from './feed.ts';

type Partitioned = Pick<Log, 'partitionCount'>;

function bundled<Entry extends object>(topic: string, entries: readonly Entry[], place: (entry: Entry) => number) {
  const partitions: Entry[][] = [];
  for (const entry of entries) {
    const partition = place(entry);
    partitions[partition] ??= [];
    partitions[partition].push(entry);
  }
  return partitions.flatMap((group, partition) => bundleParts(group).map((value) => ({ topic, partition, value })));
}

/** Records for `topics.deliveries` or `topics.backlog`, each delivery in its webhook's partition. */
export function deliveryRecords(log: Partitioned, topic: string, deliveries: readonly Delivery[]): NewRecord[] {
  const count = log.partitionCount(topic);
  return bundled(topic, deliveries, (delivery) => partitionOf(delivery.webhookId, count));
}

/** Records for `topics.wait`, each delivery in the lane that takes it furthest towards its `dueAt`. */
export function waitRecords(topics: Topics, deliveries: readonly Delivery[], now: number): NewRecord[] {
  const laneOf = (delivery: Delivery) => waitLane((delivery.dueAt ?? now) - now);
  const waiting = deliveries.map((delivery) => ({ ...delivery, wakeAt: now + laneOf(delivery).delayMs }));
  return bundled(topics.wait, waiting, (delivery) => laneOf(delivery).lane);
}

/** Records for `topics.attempts`. Facts need no order, so the time of the write spreads them over the partitions. */
export function factRecords(log: Partitioned, topics: Topics, facts: readonly Fact[], now: number): NewRecord[] {
  const partition = Math.floor(now / 16) % log.partitionCount(topics.attempts);
  return bundleParts(facts).map((value) => ({ topic: topics.attempts, partition, value }));
}

/** The entries of an internal record. One that Hookline did not write is logged and has none. Throws `NewerRecordError`. */
export function readEntries<Entry extends object>(logger: Logger, at: TopicPartition, record: LogRecord): Entry[] {
  try {
    return decodeBundle<Entry>(record.value);
  } catch (error) {
    if (error instanceof NewerRecordError) throw error;
    const where = { topic: at.topic, partition: at.partition, offset: record.offset };
    logger.error(where, 'passing over a record that Hookline did not write');
    return [];
  }
}

/** The deliveries at a feed's head, without taking them. A record of a newer format blocks the feed. */
export function peekDeliveries(logger: Logger, feed: Feed): Delivery[] | undefined {
  const record = feed.peek();
  try {
    return record && readEntries<Delivery>(logger, feed, record);
  } catch (error) {
    feed.blockedBy = `${feed.topic} partition ${feed.partition} waits at offset ${record?.offset}: ${messageOf(error)}`;
    logger.error({}, feed.blockedBy);
    return undefined;
  }
}
