import { randomUUID } from 'node:crypto';
import { messageOf, SECOND, sleep, systemClock } from '@hookline/core';
import type { ConsumeOptions, Consumer, TopicPartition } from '../../port.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { isUnavailable, patiently, RETRY_MS } from '../cluster/failures.ts';
import { byTopic } from '../protocol/messages.ts';
import { Cursor, keyOf } from './cursor.ts';
import { Fetcher } from './fetcher.ts';
import { Membership, SESSION_MS, type Standing } from './membership.ts';

const HEARTBEAT_MS = SECOND;

/**
 * A member of a consumer group. Its heartbeats and its fetches run apart, and it goes on reading through a rebalance:
 * a partition that stays keeps its place, its pause and its work in flight.
 */
export class GroupConsumer implements Consumer {
  readonly #channel = randomUUID();
  readonly #closing = new AbortController();
  readonly #membership: Membership;
  readonly #fetcher: Fetcher;
  /** The generation in which the cursors were assigned. The two change together. */
  #generation = -1;
  /** The partition counts that it last joined with; unset when it has to join. */
  #joinedWith: string | undefined;
  /** Set from the first failure to reach the coordinator until the next success. */
  #unheardSince: number | undefined;
  #trouble: string | undefined;
  #commits: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly cluster: Cluster,
    private readonly options: ConsumeOptions,
    private readonly onClose: () => void,
  ) {
    this.#trouble = `joining the consumer group ${options.group}`;
    this.#membership = new Membership(cluster, options.group, this.#channel);
    const mayFetch = () => this.#unheardSince === undefined || performance.now() - this.#unheardSince < SESSION_MS;
    this.#fetcher = new Fetcher(cluster, this.#channel, options, mayFetch);
    void this.#run();
  }

  trouble(): string | undefined {
    const hidden = this.options.topics.map((topic) => this.cluster.topic(topic)?.failure).find(Boolean);
    return this.#trouble ?? hidden?.message ?? this.#fetcher.trouble();
  }

  pause(at: TopicPartition): void {
    const cursor = this.#fetcher.cursors.get(keyOf(at));
    if (cursor) cursor.paused = true;
  }

  resume(at: TopicPartition): void {
    const cursor = this.#fetcher.cursors.get(keyOf(at));
    if (!cursor?.paused) return;
    cursor.paused = false;
    this.#fetcher.wake();
  }

  /** One call at a time, so that an older offset cannot land after a newer one. */
  commit(offsets: readonly (TopicPartition & { offset: number })[]): Promise<void> {
    const asked = offsets.map((offset) => ({ offset, cursor: this.#fetcher.cursors.get(keyOf(offset)) }));
    const store = async () => {
      const ours = asked.filter(({ cursor }) => cursor && !cursor.revoked).map(({ offset }) => offset);
      if (ours.length > 0) await this.#membership.commit(this.#generation, ours);
    };
    const stored = this.#commits.then(() => patiently(this.#closing.signal, store));
    this.#commits = stored.catch(() => {});
    return stored;
  }

  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    for (const cursor of this.#fetcher.cursors.values()) cursor.revoked = true;
    this.#fetcher.cursors.clear();
    await this.#membership.leave();
    this.onClose();
  }

  async #run(): Promise<void> {
    const { signal } = this.#closing;
    for (let failures = 0; !signal.aborted; ) {
      const standing = await this.#attend().catch((error) => this.#noteFailure(error, ++failures));
      if (signal.aborted) return;
      if (standing === 'expelled') this.#keepOnly([]);
      if (standing === 'member') {
        [failures, this.#unheardSince, this.#trouble] = [0, undefined, undefined];
        this.#fetcher.wake();
        await sleep(systemClock, HEARTBEAT_MS, signal);
      } else if (standing) this.#joinedWith = undefined;
      else await sleep(systemClock, Math.min(failures * RETRY_MS, HEARTBEAT_MS), signal);
    }
  }

  /** A heartbeat, or a join where one is due or the topics have changed. */
  async #attend(): Promise<Standing> {
    const { topics, copartitioned = false, startAt } = this.options;
    const unseen = topics.filter((topic) => !this.cluster.topic(topic)?.leaders.length);
    if (unseen.length > 0) await this.cluster.refresh(unseen);
    const counts = Object.fromEntries(topics.map((topic) => [topic, this.cluster.topic(topic)?.leaders.length ?? 0]));
    if (this.#joinedWith === JSON.stringify(counts)) return this.#membership.heartbeat(this.#generation);

    this.#joinedWith = undefined;
    const { cursors } = this.#fetcher;
    const held = byTopic(cursors.values()).map(({ topic, partitions }) => [
      topic,
      partitions.map((at) => at.partition),
    ]);
    const joined = await this.#membership.join({ counts, owned: Object.fromEntries(held) }, copartitioned);
    if (typeof joined === 'string') return joined;
    this.#keepOnly(joined.partitions);
    this.#generation = joined.generation;
    const added = joined.partitions.filter((at) => !cursors.has(keyOf(at)));
    const committed = await this.#membership.committed(added);
    for (const [index, at] of added.entries()) {
      if (!this.#closing.signal.aborted) cursors.set(keyOf(at), new Cursor(at, committed[index] ?? startAt?.(at)));
    }
    this.#joinedWith = JSON.stringify(counts);
    return 'member';
  }

  #keepOnly(partitions: readonly TopicPartition[]): void {
    const kept = new Set(partitions.map(keyOf));
    for (const [key, cursor] of this.#fetcher.cursors) {
      if (kept.has(key)) continue;
      cursor.revoked = true;
      this.#fetcher.cursors.delete(key);
      this.options.onRevoke(cursor.at);
    }
  }

  /** One failure is usually a coordinator that has moved. */
  #noteFailure(error: unknown, failures: number): undefined {
    this.#unheardSince ??= performance.now();
    if (this.#closing.signal.aborted || (failures < 3 && isUnavailable(error))) return;
    const trouble = messageOf(error);
    if (trouble !== this.#trouble && !isUnavailable(error)) {
      this.cluster.options.logger.error({ group: this.options.group }, trouble);
    }
    this.#trouble = trouble;
  }
}
