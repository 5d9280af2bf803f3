import { keepTrying, type Records } from '@hookline/log';
import type { RecorderDeps } from './deps.ts';

/** Tells history from when it is whole, if facts left the topic before this store could read them. */
export class Gaps {
  private readonly afterLoss = new Set<number>();
  private readonly stopping = new AbortController();
  private readonly checked: Promise<boolean>;

  constructor(
    private readonly deps: RecorderDeps,
    private readonly group: string,
  ) {
    const trying = { ...deps, what: 'check that history is whole', signal: this.stopping.signal };
    this.checked = keepTrying(trying, () => this.checkStart());
  }

  lost(partition: number): void {
    this.afterLoss.add(partition);
  }

  /** Called before records are stored, since their commit would hide the gap from a later start. */
  async noteBefore(gathered: readonly Records[]): Promise<void> {
    if (!(await this.checked)) throw new Error('the recorder is stopping');
    for (const { partition, records } of gathered) {
      if (!this.afterLoss.has(partition) || records[0] === undefined) continue;
      await this.mark(records[0].timestamp);
      this.afterLoss.delete(partition);
    }
  }

  stop(): void {
    this.stopping.abort();
  }

  private async checkStart(): Promise<void> {
    const { log, topics, clock } = this.deps;
    // In this order, since the embedded log frees records as soon as they are committed.
    const ranges = await log.ranges(topics.attempts);
    const committed = await log.committed(this.group, topics.attempts);
    for (const { partition, start, end } of ranges) {
      if ((committed[partition] ?? 0) >= start) continue;
      let firstAt = clock.now();
      for await (const { records } of log.read(
        { topic: topics.attempts, partition },
        start,
        Math.min(start + 1, end),
      )) {
        firstAt = records[0]?.timestamp ?? firstAt;
      }
      await this.mark(firstAt, start === end);
    }
  }

  private async mark(at: number, onlyIfUnset = false): Promise<void> {
    // An empty partition leaves nothing to commit, so each start finds its gap again.
    if (onlyIfUnset && (await this.deps.history.wholeSince()) !== undefined) return;
    await this.deps.history.markWholeSince(at);
    const since = new Date(at).toISOString();
    this.deps.logger.warn({ since }, 'history is whole only since then: earlier facts had left the attempts topic');
  }
}
