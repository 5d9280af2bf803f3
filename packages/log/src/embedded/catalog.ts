import type { TopicSpec } from '@hookline/core';
import type { TopicPartition } from '../port.ts';
import { recordsOf } from './frame.ts';
import type { Partition } from './partition.ts';

export type StoredTopic = Pick<TopicSpec, 'name' | 'partitions' | 'retention' | 'maxRecordBytes' | 'queue'>;

/** A group's next offset in each partition of a topic; `null` where it has committed none. */
type Offsets = (number | null)[];
type Entry = ({ kind: 'topic' } & StoredTopic) | { kind: 'group'; group: string; topic: string; offsets: Offsets };

/**
 * The topics, and the groups that read them, kept as JSON in a compacted partition of their own. A change holds in
 * memory even when it cannot be saved yet, so that a full disk is still freed of what has been consumed.
 */
export class Catalog {
  readonly topics = new Map<string, StoredTopic>();
  /** By topic, then by group. */
  readonly #offsets = new Map<string, Map<string, Offsets>>();
  readonly #unsaved = new Map<string, Entry>();

  constructor(readonly partition: Partition) {}

  async load(): Promise<this> {
    for await (const frame of this.partition.frames(0)) {
      for (const { value } of recordsOf([frame])) this.#apply(JSON.parse(String(value)));
    }
    return this;
  }

  /** Every group that has ever joined the topic, whether or not it has committed or is running. */
  groupsOf(topic: string): ReadonlyMap<string, Readonly<Offsets>> {
    return this.#offsets.get(topic) ?? new Map();
  }

  committed(group: string, { topic, partition }: TopicPartition): number | undefined {
    return this.#offsets.get(topic)?.get(group)?.[partition] ?? undefined;
  }

  setTopic({ name, partitions, retention, maxRecordBytes, queue }: StoredTopic): void {
    const entry: Entry = { kind: 'topic', name, partitions, retention, maxRecordBytes, queue };
    if (JSON.stringify(entry) !== JSON.stringify(this.topics.get(name))) this.#change(`topic ${name}`, entry);
  }

  addGroup(group: string, topic: string): void {
    if (!this.groupsOf(topic).has(group)) this.#setOffsets(group, topic, []);
  }

  setOffset(group: string, { topic, partition }: TopicPartition, offset: number): void {
    const offsets = [...(this.groupsOf(topic).get(group) ?? [])];
    offsets[partition] = offset;
    this.#setOffsets(group, topic, offsets);
  }

  /** Resolves when every change so far is durable. */
  async save(): Promise<void> {
    const changes = [...this.#unsaved];
    if (changes.length === 0) return;
    await this.partition.append(changes.map(([key, entry]) => ({ key, value: Buffer.from(JSON.stringify(entry)) })));
    for (const [key, entry] of changes) if (this.#unsaved.get(key) === entry) this.#unsaved.delete(key);
  }

  #setOffsets(group: string, topic: string, offsets: Offsets): void {
    this.#change(`group ${group} ${topic}`, { kind: 'group', group, topic, offsets });
  }

  #change(key: string, entry: Entry): void {
    this.#apply(entry);
    this.#unsaved.set(key, entry);
  }

  #apply(entry: Entry): void {
    if (entry.kind === 'topic') this.topics.set(entry.name, entry);
    if (entry.kind === 'group') {
      this.#offsets.set(entry.topic, (this.#offsets.get(entry.topic) ?? new Map()).set(entry.group, entry.offsets));
    }
  }
}
