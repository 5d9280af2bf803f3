import { type Delivery, makeAttempt, SECOND, SHORTEST_WAIT_MS, type Webhook } from '@hookline/core';
import type { Ticket } from '@hookline/log';
import type { DispatcherDeps } from './deps.ts';
import type { Health } from './health/health.ts';
import { finish, type Job } from './job.ts';
import { DispatcherMetrics } from './metrics.ts';
import type { Line } from './pacing/line.ts';
import { Lines } from './pacing/lines.ts';
import { Proofs } from './proofs.ts';
import { Repeats } from './repeats.ts';
import type { Outbox } from './settling/outbox.ts';
import { Settler } from './settling/settler.ts';
import { isInsistent, isOvertaken, verdictOn } from './verdict.ts';

const SHORTAGE_NOTICE_MS = 10 * SECOND;

/** The way of one delivery through the dispatcher: admitted to its webhook's line, started, answered, settled. */
export class Courier {
  readonly lines: Lines;
  readonly repeats = new Repeats();
  readonly proofs: Proofs;

  private readonly metrics: DispatcherMetrics;
  private readonly settler: Settler;
  private readonly health: Health;
  private shortage: { trouble: string; until: number } | undefined;
  /** Set by `drain`, and called when the last job has been settled. */
  private onDrained: (() => void) | undefined;

  constructor(
    private readonly deps: DispatcherDeps,
    { outbox, health, onReady }: { outbox: Outbox; health: Health; onReady(): void },
  ) {
    const onStale = (line: Line, job: Job) => this.giveBack(line, job);
    this.health = health;
    this.lines = new Lines(deps.clock, deps.sender.capacity, { onReady, onStale });
    this.metrics = new DispatcherMetrics(deps.metrics, this.lines);
    this.settler = new Settler(deps, { outbox, health, repeats: this.repeats, metrics: this.metrics });
    this.proofs = new Proofs(deps, (job, line, deliveredAt) => {
      line.queueOf(job.delivery).promised--;
      job.seen.deliveredAt ??= deliveredAt;
      if (this.onDrained) this.giveBack(line, job);
      else this.lines.enqueue(line, job);
      onReady();
    });
  }

  trouble(): string | undefined {
    return this.shortage && this.deps.clock.now() < this.shortage.until ? this.shortage.trouble : undefined;
  }

  admit(delivery: Delivery, ticket: Ticket, now: number): void {
    const seen = this.repeats.claim(delivery, this.deps.config.cancellations(delivery.tenant, delivery.eventId));
    if (seen === undefined) {
      this.metrics.repeats++;
      finish({ ticket });
      return;
    }
    const job: Job = { delivery, ticket, seen, takenAt: now };
    const webhook = this.clear(job, now);
    if (webhook === undefined) return;
    const line = this.lines.of(webhook, now);
    if (delivery.parked?.held === false) line.queueOf(delivery).slots.cameBack();
    if (!this.lines.reserve(line, job, now)) this.settler.overflowed(job, line, now);
    else if (this.proofs.needed(delivery, now)) {
      line.queueOf(delivery).promised++;
      this.proofs.ask(job, line);
    } else this.lines.enqueue(line, job);
  }

  /** Takes the next job of the next ready line. False when no line is ready. */
  startNext(now: number): boolean {
    const line = this.lines.nextReady(now);
    const job = line?.shift();
    if (line === undefined || job === undefined) return false;
    const webhook = job.ticket.feed.revoked ? undefined : this.clear(job, now);
    if (webhook === undefined) this.release(line, job);
    else if (job.seen.sending > 0 && !isInsistent(job.delivery)) {
      // Another copy is being sent; its answer may make this one needless.
      this.settler.park(job, now, now + SECOND);
      this.release(line, job);
    } else void this.send(this.lines.of(webhook, now), job, now);
    this.lines.wake(line);
    return true;
  }

  /** Writes the queued jobs back to the log and waits for the open ones, so that a commit can pass them all. */
  drain(): Promise<void> {
    return new Promise((resolve) => {
      this.onDrained = resolve;
      this.lines.close();
      if (this.lines.bytes === 0) resolve();
    });
  }

  /** The webhook to send to. Otherwise the job has been settled. */
  private clear(job: Job, now: number): Webhook | undefined {
    if (isOvertaken(job.delivery, job.seen.deliveredAt)) {
      this.metrics.repeats++;
      finish(job);
      return undefined;
    }
    const verdict = verdictOn(this.deps.config, job.delivery);
    if (verdict.kind === 'send') return verdict.webhook;
    this.settler.withheld(job, verdict, now);
    return undefined;
  }

  private async send(line: Line, job: Job, startedAt: number): Promise<void> {
    const { delivery, seen } = job;
    line.started(delivery, startedAt);
    this.lines.active++;
    seen.sending++;
    const attempt = await makeAttempt(this.deps, line.webhook, delivery);
    seen.sending--;
    this.lines.active--;
    const now = this.deps.clock.now();
    if ('shortage' in attempt) {
      this.noteShortage(attempt.shortage, now);
      line.ended(delivery, now);
      this.settler.park(job, now, now + 2 * SHORTEST_WAIT_MS);
    } else {
      line.ended(delivery, now, { failed: attempt.code !== undefined, durationMs: attempt.durationMs });
      this.health.attempted(delivery, attempt, now);
      this.settler.attempted(job, attempt, now);
    }
    this.release(line, job);
    this.lines.wake(line);
  }

  private noteShortage(reason: string, now: number): void {
    this.metrics.shortages++;
    if (this.trouble() !== undefined) return;
    this.shortage = { trouble: `requests are being put off: ${reason}`, until: now + SHORTAGE_NOTICE_MS };
    this.deps.logger.warn({}, this.shortage.trouble);
  }

  /** For a job that leaves its line without having had its turn. */
  private giveBack(line: Line, job: Job): void {
    const now = this.deps.clock.now();
    if (!job.ticket.feed.revoked && this.clear(job, now)) {
      if (this.onDrained) this.settler.park(job, now, undefined);
      else this.settler.overflowed(job, line, now);
    }
    this.release(line, job);
  }

  private release(line: Line, job: Job): void {
    this.lines.release(line, job);
    if (this.lines.bytes === 0) this.onDrained?.();
  }
}
