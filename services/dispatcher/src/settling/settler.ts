import {
  type Attempt,
  bundleParts,
  DAY,
  type DeadLetterCode,
  type Delivery,
  type DeliveryFact,
  encodeDeadLetter,
  outcomeOf,
  partitionOf,
  retryLaneMs,
  SHORTEST_WAIT_MS,
} from '@hookline/core';
import type { DispatcherDeps } from '../deps.ts';
import type { Health } from '../health/health.ts';
import { finish, type Job } from '../job.ts';
import type { DispatcherMetrics } from '../metrics.ts';
import type { Line } from '../pacing/line.ts';
import { heldUntil } from '../pacing/slots.ts';
import type { Repeats } from '../repeats.ts';
import { type Verdict, verdictOn } from '../verdict.ts';
import type { Outbox } from './outbox.ts';

const LONGEST_FAILING_WAIT_MS = DAY;

/** Every way in which a job leaves the dispatcher, and what each writes to the log. */
export class Settler {
  constructor(
    private readonly deps: Pick<DispatcherDeps, 'log' | 'topics' | 'config' | 'random' | 'scheduleMs'>,
    private readonly parts: { outbox: Outbox; repeats: Repeats; health: Health; metrics: DispatcherMetrics },
  ) {}

  attempted(job: Job, attempt: Attempt, now: number): void {
    const { delivery } = job;
    const outcome = outcomeOf(attempt, this.deps.scheduleMs, now);
    this.parts.metrics.attempted(delivery, attempt, outcome.kind);
    if (attempt.code === undefined) {
      job.seen.deliveredAt = now;
      this.parts.outbox.add(job, { fact: factOf(delivery, 'delivered', now, attempt) });
      return;
    }
    const reason = attempt.reason ?? '';
    delivery.lastFailure = { code: attempt.code, reason };
    // It may have been cancelled while the request was open.
    const verdict = verdictOn(this.deps.config, delivery, true);
    if (verdict.kind === 'cancel')
      this.end(job, { ...factOf(delivery, 'cancelled', now, attempt), reason: verdict.reason });
    else if (outcome.kind === 'retry') this.retry(job, attempt, outcome, now);
    else if (outcome.kind === 'gone') this.end(job, factOf(delivery, 'gone', now, attempt));
    else this.deadLetter(job, 'WEBHOOK_EXHAUSTED', reason, now, attempt);
  }

  /** The configuration keeps it from being sent now. */
  withheld(job: Job, verdict: Exclude<Verdict, { kind: 'send' }>, now: number): void {
    const { delivery } = job;
    switch (verdict.kind) {
      case 'drop':
        finish(job);
        break;
      case 'cancel':
        this.end(job, { ...factOf(delivery, 'cancelled', now), reason: verdict.reason });
        break;
      case 'disabled':
        this.deadLetter(job, 'WEBHOOK_DISABLED', 'the webhook is disabled', now);
        break;
      case 'hold':
        this.park(job, now, heldUntil(now, now - (delivery.parked?.since ?? now)), true);
        break;
      case 'unknown':
        this.park(job, now, now + SHORTEST_WAIT_MS);
        break;
    }
  }

  /** Its webhook cannot take it now. */
  overflowed(job: Job, line: Line, now: number): void {
    const { delivery } = job;
    const failure = this.parts.health.failureOf(delivery.webhookId);
    if (failure && delivery.parked?.held === false) {
      const waitedMs = Math.max(0, now - Math.max(delivery.parked.at, failure.since));
      delivery.failingWaitMs = (delivery.failingWaitMs ?? 0) + waitedMs;
    }
    if (failure && (delivery.failingWaitMs ?? 0) >= LONGEST_FAILING_WAIT_MS) {
      const reason = `waited 24 hours for its turn while the webhook was failing: ${failure.reason}`;
      this.deadLetter(job, 'WEBHOOK_EXHAUSTED', reason, now);
    } else this.park(job, now, line.slotFor(delivery, now));
  }

  /** Writes it back to the log without using an attempt. Without a `dueAt`, it is ready for the next reader. */
  park(job: Job, now: number, dueAt: number | undefined, held = false): void {
    const { delivery } = job;
    const parked = { since: delivery.parked?.since ?? now, at: now, held };
    this.parts.metrics.parked++;
    this.parts.outbox.add(job, { parked: { ...delivery, hop: delivery.hop + 1, dueAt, parked } });
  }

  private retry(job: Job, attempt: Attempt, wait: { tierMs: number; notBefore: number }, now: number): void {
    const { log, topics, random } = this.deps;
    const { delivery } = job;
    const topic = topics.retry(wait.tierMs);
    const lanes = log.partitionCount(topic);
    const partition = Math.floor(random() * lanes);
    const wakeAt = now + retryLaneMs(wait.tierMs, partition, lanes);
    const dueAt = Math.max(wakeAt, wait.notBefore);
    const next = {
      ...delivery,
      attempt: delivery.attempt + 1,
      hop: delivery.hop + 1,
      wakeAt,
      dueAt,
      parked: undefined,
    };
    const [value = null] = bundleParts([next]);
    const fact = factOf(delivery, 'retrying', now, attempt);
    fact.nextAttemptAt = dueAt;
    this.parts.outbox.add(job, { fact, record: { topic, partition, value } });
  }

  private deadLetter(job: Job, code: DeadLetterCode, reason: string, now: number, attempt?: Attempt): void {
    const { log, topics } = this.deps;
    const { repeats, outbox, health, metrics } = this.parts;
    const { delivery } = job;
    const letter = encodeDeadLetter({
      ...delivery,
      code,
      reason,
      lastAttemptCode: delivery.lastFailure?.code,
      attempts: attempt ? delivery.attempt : delivery.attempt - 1,
      replayId: delivery.replay?.id,
    });
    const partition = partitionOf(delivery.webhookId, log.partitionCount(topics.dlq));
    const fact = { ...factOf(delivery, 'undelivered', now, attempt), code, reason };
    repeats.forget(delivery.id);
    outbox.add(job, { fact, record: { topic: topics.dlq, partition, ...letter } });
    health.deadLettered(delivery, reason, now);
    metrics.deadLetters.inc({ code });
  }

  private end(job: Job, fact: DeliveryFact): void {
    this.parts.repeats.forget(job.delivery.id);
    this.parts.outbox.add(job, { fact });
  }
}

function factOf(delivery: Delivery, status: DeliveryFact['status'], at: number, attempt?: Attempt): DeliveryFact {
  const { id, webhookId, tenant, eventId, event, createdAt } = delivery;
  const code = attempt?.code;
  const replayId = delivery.replay?.id;
  return { kind: 'delivery', id, webhookId, tenant, eventId, event, createdAt, at, status, code, replayId, attempt };
}
