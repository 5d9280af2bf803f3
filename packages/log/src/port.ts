import type { Checked, RecordHeaders, TopicSpec } from '@hookline/core';

/** Kafka's model and no more. The services do not know which adapter they have. */
export interface Log extends Checked {
  /** Creates what is missing. Throws a `HooklineError`, naming the setting, for a topic that could lose deliveries. */
  ensureTopics(specs: readonly TopicSpec[]): Promise<void>;
  listTopics(): Promise<string[]>;
  /** Of a topic given to `ensureTopics`, as it was then. */
  partitionCount(topic: string): number;
  /** Each partition's retained range, in partition order. */
  ranges(topic: string): Promise<PartitionRange[]>;
  /** For each partition, the first offset stamped at or after `timeMs`, or its end when there is none. */
  offsetsAt(topic: string, timeMs: number): Promise<number[]>;
  /** For each partition, the group's next offset to read; `undefined` when it has committed none. */
  committed(group: string, topic: string): Promise<(number | undefined)[]>;
  /**
   * Resolves when every record is durable, with each one's offset. Takes any number of records, for any topics; those
   * for one partition keep their order. Rides out a leader move, but rejects within a few seconds when the log is down,
   * and some of the records may then be stored all the same. Calls that overlap share their writes.
   */
  append(records: readonly NewRecord[]): Promise<number[]>;
  /** Joins a group. Returns at once; the consumer keeps trying, for ever, to connect and to reconnect. */
  consume(options: ConsumeOptions): Consumer;
  /**
   * The retained records from `from` up to, not including, `to`, without a group and in flat memory. With a `to` of
   * `Infinity` it follows the partition until `signal` aborts, and then ends. Throws when the log is down.
   */
  read(at: TopicPartition, from: number, to: number, signal?: AbortSignal): AsyncIterable<Batch>;
  close(): Promise<void>;
}

export interface TopicPartition {
  topic: string;
  partition: number;
}

export interface PartitionRange {
  partition: number;
  /** The first retained offset. */
  start: number;
  /** The offset that the next record will get. */
  end: number;
}

export interface NewRecord extends TopicPartition {
  key?: Buffer | string | null;
  /** A list stands for its parts joined. */
  value: Buffer | readonly Buffer[] | null;
  headers?: Readonly<Record<string, Buffer | string>>;
}

export interface LogRecord {
  /** Rises, with gaps where transactions and compaction left them. */
  offset: number;
  timestamp: number;
  key: Buffer | null;
  value: Buffer | null;
  headers: RecordHeaders;
}

export interface Batch extends TopicPartition {
  /** About a megabyte at most, or one larger record. Empty when only a gap was passed. */
  records: LogRecord[];
  /** The offset to commit once these records, and all before them, are finished. */
  next: number;
}

export interface ConsumeOptions {
  group: string;
  /** Members of a group may name different topics; each partition goes to a member that named its topic. */
  topics: readonly string[];
  /** Partitions with the same number go to the same member, whatever their topic. */
  copartitioned?: boolean;
  /** A trickle of records may be held back for this long, so that it comes in fewer batches. */
  gatherMs?: number;
  /** Where a partition without a committed offset starts. By default, and for `undefined`, at its first record. */
  startAt?(at: TopicPartition): number | undefined;
  /** Takes the batch and returns. While a partition stays assigned, each of its records comes once, in order. */
  onBatch(batch: Batch): void;
  /** The partition is no longer ours: drop its work. If it comes back, it starts unpaused at the committed offset. */
  onRevoke(at: TopicPartition): void;
  /** Retention removed offsets `from` up to `to` before this group had read them. */
  onLoss?(at: TopicPartition, from: number, to: number): void;
}

export interface Consumer extends Checked {
  /** No more batches come for the partition, bar one that was already fetched. Lasts until `resume` or a revoke. */
  pause(at: TopicPartition): void;
  resume(at: TopicPartition): void;
  /** Stores each next offset to read. Passes over partitions that are no longer ours. Rejects when it cannot store. */
  commit(offsets: readonly (TopicPartition & { offset: number })[]): Promise<void>;
  /** Leaves the group without committing. No callback is called afterwards. */
  close(): Promise<void>;
}
