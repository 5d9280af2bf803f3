import { type Checked, type Clock, every, type Logger, messageOf, SECOND, within } from '@hookline/core';
import type { Batch, ConsumeOptions, Consumer, Log, TopicPartition } from '../port.ts';
import { Feed } from './feed.ts';
import { keepTrying } from './keep-trying.ts';

const COMMIT_INTERVAL_MS = 250;
const LAST_COMMIT_MS = 5 * SECOND;

export interface ReaderOptions
  extends Pick<ConsumeOptions, 'group' | 'topics' | 'copartitioned' | 'gatherMs' | 'startAt' | 'onLoss'> {
  log: Log;
  clock: Clock;
  logger: Logger;
  /** Called after each fetch. The batch cannot be taken before the result resolves. */
  barrier?(): Promise<void> | undefined;
}

/** A member of a consumer group that offers each partition as a `Feed`, and commits only what is finished. */
export class GroupReader implements Checked {
  private readonly assigned = new Map<string, Feed>();
  private readonly consumer: Consumer;
  private readonly stopCommitting: () => void;
  private committing: Promise<void> | undefined;

  constructor(
    private readonly options: ReaderOptions,
    private readonly listener: { onRecords(feed: Feed): void; onRevoke?(at: TopicPartition): void },
  ) {
    const { log, clock, logger, group, topics, copartitioned, gatherMs, startAt, onLoss } = options;
    this.consumer = log.consume({
      group,
      topics,
      copartitioned,
      gatherMs,
      startAt,
      onBatch: (batch) => this.receive(batch),
      onRevoke: (at) => this.revoke(at),
      onLoss: (at, from, to) => {
        const { topic, partition } = at;
        logger.error({ group, topic, partition, from, to }, 'retention removed records before they were read');
        onLoss?.(at, from, to);
      },
    });
    this.stopCommitting = every(clock, COMMIT_INTERVAL_MS, () => {
      this.committing ??= this.commit()
        .catch((error) => logger.debug({ group }, `a commit failed and will be made again: ${messageOf(error)}`))
        .finally(() => {
          this.committing = undefined;
        });
    });
  }

  feeds(): IterableIterator<Feed> {
    return this.assigned.values();
  }

  trouble(): string | undefined {
    return this.consumer.trouble() ?? [...this.feeds()].find((feed) => feed.blockedBy)?.blockedBy;
  }

  /** Commits what is finished and leaves the group. */
  async close(): Promise<void> {
    const { clock, logger, group } = this.options;
    this.stopCommitting();
    const giveUp = new AbortController();
    const trying = { clock, logger, what: `commit for ${group}`, signal: giveUp.signal };
    const lastCommit = Promise.resolve(this.committing).then(() => keepTrying(trying, () => this.commit()));
    await within(clock, LAST_COMMIT_MS, lastCommit);
    giveUp.abort();
    await this.consumer.close();
  }

  private receive(batch: Batch): void {
    const feed = this.assigned.get(keyOf(batch)) ?? this.assign(batch);
    feed.push(batch);
    if (batch.records.length === 0) return;
    const { next } = batch;
    const clear = () => {
      feed.clearedTo = Math.max(feed.clearedTo, next);
      if (!feed.revoked) this.listener.onRecords(feed);
    };
    const barrier = this.options.barrier?.();
    if (barrier === undefined) clear();
    else void barrier.then(clear);
  }

  private assign({ topic, partition }: TopicPartition): Feed {
    const at = { topic, partition };
    const feed: Feed = new Feed(at, (paused) => {
      if (!feed.revoked) this.consumer[paused ? 'pause' : 'resume'](at);
    });
    this.assigned.set(keyOf(at), feed);
    return feed;
  }

  private revoke(at: TopicPartition): void {
    const feed = this.assigned.get(keyOf(at));
    if (feed !== undefined) feed.revoked = true;
    this.assigned.delete(keyOf(at));
    this.listener.onRevoke?.(at);
  }

  private async commit(): Promise<void> {
    const moved = [...this.feeds()]
      .map((feed) => ({ feed, offset: feed.safeOffset() }))
      .filter(({ feed, offset }) => offset !== feed.committed);
    if (moved.length === 0) return;
    await this.consumer.commit(moved.map(({ feed: { topic, partition }, offset }) => ({ topic, partition, offset })));
    for (const { feed, offset } of moved) feed.committed = offset;
  }
}

const keyOf = ({ topic, partition }: TopicPartition) => `${partition}/${topic}`;
