import { type Delivery, messageOf, SECOND, within } from '@hookline/core';
import type { DispatcherDeps } from './deps.ts';
import type { Job } from './job.ts';
import type { Line } from './pacing/line.ts';
import { isInsistent } from './verdict.ts';

const ANSWER_MS = SECOND / 2;
/** After no answer, history is left alone for this long, so that its trouble delays few deliveries. */
const REST_MS = 5 * SECOND;
const LOOKUP_SIZE = 2000;

/** Asks history, in batches, whether a replay has already delivered what a waiting copy is about to send. */
export class Proofs {
  private readonly jobs: { job: Job; line: Line }[] = [];
  private asking = false;
  private restUntil = 0;

  constructor(
    private readonly deps: Pick<DispatcherDeps, 'history' | 'config' | 'clock' | 'logger'>,
    /** Called once for each job. Without an answer in time, `deliveredAt` is `undefined`. */
    private readonly onAnswer: (job: Job, line: Line, deliveredAt: number | undefined) => void,
  ) {}

  get full(): boolean {
    return this.jobs.length >= LOOKUP_SIZE;
  }

  /** Only a webhook that was replayed can have two copies of a delivery. The replayer has just checked its own. */
  needed(delivery: Delivery, now: number): boolean {
    return (
      delivery.createdAt <= this.deps.config.replayedAt(delivery.webhookId) &&
      this.deps.history !== undefined &&
      now >= this.restUntil &&
      !(delivery.replay && delivery.hop === 0) &&
      !isInsistent(delivery)
    );
  }

  ask(job: Job, line: Line): void {
    this.jobs.push({ job, line });
    if (this.asking) return;
    this.asking = true;
    this.deps.clock.soon(() => void this.askAll());
  }

  private async askAll(): Promise<void> {
    while (this.jobs.length > 0) {
      const jobs = this.jobs.splice(0, LOOKUP_SIZE);
      const successes = await this.lookUp(jobs.map(({ job }) => job.delivery));
      for (const { job, line } of jobs) this.onAnswer(job, line, successes?.get(job.delivery.id));
    }
    this.asking = false;
  }

  private async lookUp(deliveries: Delivery[]): Promise<Map<string, number> | undefined> {
    const { history, clock, logger } = this.deps;
    if (history === undefined || clock.now() < this.restUntil) return undefined;
    const lookup = history.lastSuccesses(deliveries);
    const successes = await within(clock, ANSWER_MS, lookup).catch((error) => {
      logger.warn({}, `cannot ask history what was delivered, so sending anyway: ${messageOf(error)}`);
      return undefined;
    });
    if (successes === undefined) this.restUntil = clock.now() + REST_MS;
    return successes;
  }
}
