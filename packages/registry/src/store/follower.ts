import { type Clock, HooklineError, type Logger, messageOf, SECOND, sleep } from '@hookline/core';
import type { Log, LogRecord, TopicPartition } from '@hookline/log';

const RETRY_MS = SECOND / 2;

/** Reads one partition from its start and for ever, through any outage. */
export class Follower {
  /** The first offset that has not been applied. */
  private position = 0;
  private waiters: { offset: number; resolve(): void }[] = [];
  private readonly troubles = new Map<string, string>();
  private following: Promise<unknown> | undefined;
  private readonly stopping = new AbortController();

  constructor(
    private readonly at: TopicPartition,
    private readonly deps: { log: Log; clock: Clock; logger: Logger },
  ) {}

  trouble(): string | undefined {
    return this.troubles.values().next().value;
  }

  /** Every record that is there now. */
  async load(): Promise<LogRecord[]> {
    const records: LogRecord[] = [];
    await this.persist('read', async () => {
      const end = await this.end();
      for await (const batch of this.deps.log.read(this.at, this.position, end, this.stopping.signal)) {
        for (const record of batch.records) records.push(record);
        this.position = batch.next;
      }
      this.position = end;
    });
    if (this.stopping.signal.aborted) throw new HooklineError('STOPPED', `stopped while reading ${this.at.topic}`);
    return records;
  }

  /** Carries on after `load`. A record that `apply` throws for is tried again, and nothing passes it. */
  follow(apply: (record: LogRecord) => void, afterBatch: () => void): void {
    const { signal } = this.stopping;
    this.following = this.persist('read', async () => {
      for await (const batch of this.deps.log.read(this.at, this.position, Number.POSITIVE_INFINITY, signal)) {
        for (const record of batch.records) {
          apply(record);
          this.position = record.offset + 1;
        }
        this.position = batch.next;
        this.troubles.delete('read');
        this.wake();
        afterBatch();
      }
      throw new Error('the read ended');
    });
  }

  /** Resolves once all that the partition holds now has been applied. */
  async reachEnd(): Promise<void> {
    const end = await this.persist('check', async () => {
      const { position } = this;
      const found = await this.end();
      if (found < position) throw new Error('it has lost records that this process had read: restart Hookline');
      return found;
    });
    await this.reach(end ?? Number.POSITIVE_INFINITY);
  }

  /** Never resolves for an offset that a stopped follower has not reached: nothing may act on a stale view. */
  reach(offset: number): Promise<void> | undefined {
    if (this.position >= offset) return undefined;
    return new Promise((resolve) => this.waiters.push({ offset, resolve }));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.following;
  }

  private async end(): Promise<number> {
    const [range] = await this.deps.log.ranges(this.at.topic);
    if (!range) throw new Error('it has no partition');
    return range.end;
  }

  private wake(): void {
    for (const { offset, resolve } of this.waiters) if (offset <= this.position) resolve();
    this.waiters = this.waiters.filter(({ offset }) => offset > this.position);
  }

  /** Tries until the work succeeds or the follower stops, and says what is wrong meanwhile. */
  private async persist<T>(what: 'read' | 'check', work: () => Promise<T>): Promise<T | undefined> {
    const { signal } = this.stopping;
    let logged: string | undefined;
    while (!signal.aborted) {
      try {
        const result = await work();
        this.troubles.delete(what);
        return result;
      } catch (error) {
        if (signal.aborted) break;
        const trouble = `cannot read ${this.at.topic}: ${messageOf(error)}`;
        if (trouble !== logged) this.deps.logger.warn({ topic: this.at.topic }, trouble);
        logged = trouble;
        this.troubles.set(what, trouble);
        await sleep(this.deps.clock, RETRY_MS, signal);
        // A quiet topic gives no batch to show that reading works again. If it does not, the next failure says so.
        if (!this.stuckOn(error)) this.troubles.delete('read');
      }
    }
    return undefined;
  }

  private stuckOn(error: unknown): boolean {
    return (
      error instanceof HooklineError && ['NEWER_RECORD', 'WRONG_MASTER_KEY', 'DAMAGED_SECRET'].includes(error.code)
    );
  }
}
