import { HooklineError, type TopicSpec } from '@hookline/core';
import type { ConsumeOptions, Log, NewRecord, TopicPartition } from '../port.ts';
import { keepClean } from './cleaner.ts';
import { Cursor } from './cursor.ts';
import { recordBytes } from './frame.ts';
import { Groups } from './groups.ts';
import type { Partition } from './partition.ts';
import { type EmbeddedLogOptions, Store } from './store.ts';

/**
 * The log of a single process, in append-only files. A memory-mapped store would be less code, but each page that it
 * reads counts as the process's memory, which would then grow with the backlog.
 */
export async function openEmbeddedLog(options: EmbeddedLogOptions): Promise<Log> {
  return new EmbeddedLog(await Store.open(options));
}

class EmbeddedLog implements Log {
  readonly #groups: Groups;
  readonly #closing = new AbortController();
  readonly #cleaning: Promise<void>;

  constructor(private readonly store: Store) {
    this.#groups = new Groups(store);
    this.#cleaning = keepClean(store, this.#groups, this.#closing.signal);
  }

  trouble = () => this.store.writeTrouble;

  async ensureTopics(specs: readonly TopicSpec[]) {
    for (const { name, partitions, exactPartitions } of specs) {
      const found = this.store.catalog.topics.get(name)?.partitions ?? partitions;
      if (exactPartitions && found !== partitions) {
        throw new HooklineError('TOPIC_REFUSED', `topic ${name} has ${found} partitions and must have ${partitions}`);
      }
    }
    for (const spec of specs) await this.store.putTopic(spec);
    await this.store.saveCatalog();
    this.#groups.assign();
  }

  listTopics = async () => [...this.store.catalog.topics.keys()];

  partitionCount = (topic: string) => this.store.partitionsOf(topic).length;

  async ranges(topic: string) {
    return this.store.partitionsOf(topic).map(({ start, end }, partition) => ({ partition, start, end }));
  }

  async offsetsAt(topic: string, timeMs: number) {
    return Promise.all(this.store.partitionsOf(topic).map((partition) => offsetAt(partition, timeMs)));
  }

  async committed(group: string, topic: string) {
    return this.store
      .partitionsOf(topic)
      .map((_, partition) => this.store.catalog.committed(group, { topic, partition }));
  }

  async append(records: readonly NewRecord[]) {
    if (this.#closing.signal.aborted) throw new HooklineError('LOG_UNAVAILABLE', 'the log is closed');
    const writes = new Map<Partition, { records: NewRecord[]; first: number }>();
    const places = records.map((record) => {
      const partition = this.store.partition(record);
      const limit = this.store.catalog.topics.get(record.topic)?.maxRecordBytes ?? 0;
      if (recordBytes(record) > limit) {
        throw new HooklineError('RECORD_TOO_LARGE', `a record for ${record.topic} is over its limit of ${limit} bytes`);
      }
      const write = writes.get(partition) ?? { records: [], first: 0 };
      writes.set(partition, write);
      return { write, index: write.records.push(record) - 1 };
    });
    const written = [...writes].map(async ([partition, write]) => {
      write.first = await partition.append(write.records);
    });
    await this.store.writing(Promise.all(written));
    return places.map(({ write, index }) => write.first + index);
  }

  consume = (options: ConsumeOptions) => this.#groups.join(options);

  async *read(at: TopicPartition, from: number, to: number, signal = new AbortController().signal) {
    const partition = this.store.partition(at);
    const cursor = new Cursor(at, partition, from);
    const end = to === Number.POSITIVE_INFINITY ? to : Math.min(to, partition.end);
    while (cursor.next < end && !signal.aborted) {
      const batch = await cursor.batch(end, signal);
      if (batch) yield batch;
    }
  }

  async close() {
    this.#closing.abort();
    this.#groups.close();
    await this.#cleaning;
    await this.store.close();
  }
}

async function offsetAt(partition: Partition, timeMs: number): Promise<number> {
  const { end } = partition;
  let [low, high] = [0, partition.segments.length - 1];
  const segments = [...partition.segments];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (((await segments[middle]?.oldest()) ?? timeMs) < timeMs) low = middle;
    else high = middle - 1;
  }
  for await (const frame of partition.frames(segments[low]?.base ?? 0))
    if (frame.timestamp >= timeMs) return frame.offset;
  return end;
}
