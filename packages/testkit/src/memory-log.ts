import { type Clock, HooklineError, type TopicSpec } from '@hookline/core';
import type { Batch, ConsumeOptions, Log, LogRecord, NewRecord, TopicPartition } from '@hookline/log';
import { keyOf, MemoryGroup } from './memory-log-groups.ts';

interface Partition {
  records: LogRecord[];
  start: number;
  end: number;
}

const BATCH_BYTES = 1024 * 1024;
const copyOf = (bytes: Buffer | string | null | undefined) => (bytes == null ? null : Buffer.from(bytes));

/**
 * The log in memory. Share one among services as they would share a broker. Calls resolve without the clock;
 * consumers are given their batches through `clock.soon`, so a fake clock must be settled or advanced for those.
 */
export class MemoryLog implements Log {
  /** While true, everything but `consume` rejects, as when the broker is away. */
  down = false;
  /** The most records in a batch. */
  batchRecords = Number.POSITIVE_INFINITY;
  readonly #topics = new Map<string, { spec: TopicSpec; partitions: Partition[] }>();
  readonly #groups = new Map<string, MemoryGroup>();
  readonly #followers = new Set<() => void>();

  constructor(private readonly clock: Clock) {}

  trouble = () => (this.down ? 'the log is down' : undefined);

  async ensureTopics(specs: readonly TopicSpec[]) {
    this.#needsToBeUp();
    for (const spec of specs) {
      const partitions = Array.from({ length: spec.partitions }, () => ({ records: [], start: 0, end: 0 }));
      if (!this.#topics.has(spec.name)) this.#topics.set(spec.name, { spec, partitions });
      if (spec.exactPartitions && this.partitionCount(spec.name) !== spec.partitions) {
        throw new HooklineError('TOPIC_REFUSED', `${spec.name} must have ${spec.partitions} partitions`);
      }
    }
    for (const group of this.#groups.values()) group.reassign();
  }

  async listTopics() {
    this.#needsToBeUp();
    return [...this.#topics.keys()];
  }

  partitionCount = (topic: string) => this.#topic(topic).partitions.length;

  async ranges(topic: string) {
    this.#needsToBeUp();
    return this.#topic(topic).partitions.map(({ start, end }, partition) => ({ partition, start, end }));
  }

  async offsetsAt(topic: string, timeMs: number) {
    this.#needsToBeUp();
    const { partitions } = this.#topic(topic);
    return partitions.map(({ records, end }) => records.find(({ timestamp }) => timestamp >= timeMs)?.offset ?? end);
  }

  async committed(group: string, topic: string) {
    this.#needsToBeUp();
    return this.#topic(topic).partitions.map((_, index) =>
      this.#group(group).offsets.get(keyOf({ topic, partition: index })),
    );
  }

  async append(records: readonly NewRecord[]) {
    this.#needsToBeUp();
    const offsets = records.map((record) => {
      const value = Array.isArray(record.value) ? Buffer.concat(record.value) : copyOf(record.value);
      if (value?.length > this.#topic(record.topic).spec.maxRecordBytes) {
        throw new HooklineError('RECORD_TOO_LARGE', `a record is too large for ${record.topic}`);
      }
      const partition = this.#partition(record);
      partition.records.push({
        offset: partition.end,
        timestamp: this.clock.now(),
        key: copyOf(record.key),
        value,
        headers: Object.fromEntries(Object.entries(record.headers ?? {}).map(([name, value]) => [name, copyOf(value)])),
      });
      for (const group of this.#groups.values()) group.wake(record.topic);
      return partition.end++;
    });
    for (const wake of [...this.#followers]) wake();
    return offsets;
  }

  consume(options: ConsumeOptions) {
    const consumer = this.#group(options.group).join(options);
    const commit: typeof consumer.commit = async (offsets) => {
      this.#needsToBeUp();
      return consumer.commit(offsets);
    };
    return { ...consumer, commit, trouble: this.trouble };
  }

  async *read(at: TopicPartition, from: number, to: number, signal?: AbortSignal) {
    for (let next = from; next < to && !signal?.aborted; ) {
      this.#needsToBeUp();
      const batch = this.#batch(at, next, to);
      if (batch) {
        next = batch.next;
        yield batch;
      } else if (to === Number.POSITIVE_INFINITY) await this.#nextAppend(signal);
      else return;
    }
  }

  async close() {}

  /** For tests: every retained record of a topic, partition by partition. */
  records(topic: string): (LogRecord & TopicPartition)[] {
    return this.#topic(topic).partitions.flatMap(({ records }, partition) =>
      records.map((record) => ({ ...record, topic, partition })),
    );
  }

  /** For tests: retention removes what lies before `offset`. */
  expire(at: TopicPartition, offset: number) {
    const partition = this.#partition(at);
    partition.records = partition.records.filter((record) => record.offset >= offset);
    partition.start = offset;
  }

  /** For tests: keeps the last record of each key. */
  compact(topic: string) {
    for (const partition of this.#topic(topic).partitions) {
      const last = new Map(partition.records.map((record) => [String(record.key), record]));
      partition.records = partition.records.filter((record) => last.get(String(record.key)) === record);
    }
  }

  /** For tests: the group's members lose every partition, and start again from the committed offsets. */
  rebalance(group: string) {
    this.#group(group).rebalance();
  }

  #batch(at: TopicPartition, from: number, to = Number.POSITIVE_INFINITY): Batch | undefined {
    const { records: all, end } = this.#partition(at);
    const stop = Math.min(to, end);
    if (from >= stop) return undefined;
    const records: LogRecord[] = [];
    let index = all.findLastIndex(({ offset }) => offset < from) + 1;
    for (
      let bytes = 0;
      all[index]?.offset < stop && bytes < BATCH_BYTES && records.length < this.batchRecords;
      index++
    ) {
      records.push(all[index]);
      bytes += all[index].value?.length ?? 0;
    }
    return { topic: at.topic, partition: at.partition, records, next: Math.min(all[index]?.offset ?? stop, stop) };
  }

  #nextAppend(signal?: AbortSignal) {
    return new Promise<void>((resolve) => {
      const wake = () => {
        this.#followers.delete(wake);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      this.#followers.add(wake);
      signal?.addEventListener('abort', wake);
    });
  }

  #group(name: string) {
    const records = {
      partitionCount: (topic: string) => this.#topics.get(topic)?.partitions.length ?? 0,
      start: (at: TopicPartition) => this.#partition(at).start,
      batch: (at: TopicPartition, from: number) => this.#batch(at, from),
    };
    if (!this.#groups.has(name)) this.#groups.set(name, new MemoryGroup(records, this.clock));
    return this.#groups.get(name);
  }

  #topic(name: string) {
    const topic = this.#topics.get(name);
    if (!topic) throw new HooklineError('UNKNOWN_TOPIC', `there is no topic ${name}`);
    return topic;
  }

  #partition(at: TopicPartition) {
    const partition = this.#topic(at.topic).partitions[at.partition];
    if (!partition) throw new HooklineError('UNKNOWN_TOPIC', `there is no partition ${keyOf(at)}`);
    return partition;
  }

  #needsToBeUp() {
    if (this.down) throw new HooklineError('LOG_UNAVAILABLE', 'the log is down');
  }
}
