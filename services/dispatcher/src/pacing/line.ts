import { type Delivery, Fifo, SECOND, type Webhook } from '@hookline/core';
import type { Job } from '../job.ts';
import { Slots } from './slots.ts';

/** A job is queued if its turn should come within this time; one that is back from parking, within the longer one. */
const NEW_WAIT_MS = 3 * SECOND;
const RETURNED_WAIT_MS = 5 * SECOND;
/** A job whose turn has not come after all is parked, so that it stops holding back its partition's commit. */
const LONGEST_WAIT_MS = 6 * SECOND;

/** Each run of this many failures halves the connections, down to the floor. One success restores them. */
const FAILURES_TO_HALVE = 16;
const FAILING_CONNECTIONS = 8;
/** A late timer may be made up for by this much, so that the rate is reached; nothing more is saved up. */
const RATE_SLACK_MS = 10;
const FIRST_REPLAY_WINDOW = 2;
const PROMPT_MS = 500;
/** A wait this short may be our own doing, when the process is busy. The line's best time of late counts instead. */
const OWN_STALL_MS = 100;
const BEST_FOR_MS = 30 * SECOND;

interface Queue {
  jobs: Fifo<Job>;
  /** Jobs that were given room and will join once history has answered. */
  promised: number;
  slots: Slots;
}

const newQueue = (): Queue => ({ jobs: new Fifo(), promised: 0, slots: new Slots() });

/**
 * One webhook's traffic: what is open, what is queued, and how fast it moves. Every delivery of a webhook passes through
 * one line, which is what makes its limits exact. It does no I/O and reads no clock.
 */
export class Line {
  active = 0;
  /** Of its queued and open jobs. */
  bytes = 0;
  /** It is in the ready ring, or a timer will put it there. */
  woken = false;

  private readonly live = newQueue();
  private readonly replays = newQueue();
  /** Since the last success. */
  private failures = 0;
  private activeReplays = 0;
  private replayWindow = FIRST_REPLAY_WINDOW;
  private latencyMs = 20;
  /** Its quickest success of late. */
  private best = { durationMs: Number.POSITIVE_INFINITY, at: 0 };
  /** The last answer, or the start that ended an idle time. */
  private progressAt = 0;
  private answeredAt = 0;
  private nextStartAt = 0;

  constructor(public webhook: Webhook) {}

  get queued(): number {
    return this.live.jobs.length + this.replays.jobs.length;
  }

  queueOf(delivery: Delivery): Queue {
    return delivery.replay ? this.replays : this.live;
  }

  hasRoomFor(delivery: Delivery, now: number): boolean {
    const startable = this.webhook.rateLimit === null ? this.connections(delivery) - this.active : 0;
    const waitMs = delivery.parked ? RETURNED_WAIT_MS : NEW_WAIT_MS;
    return this.aheadOf(delivery) < Math.max(startable, 0) + Math.max(1, waitMs * this.pace(delivery, now));
  }

  /** It is not known to be slow, and either holds none of the resource yet or has just answered. */
  isTrusted(held: number, now: number): boolean {
    return this.latencyMs < PROMPT_MS && (held === 0 || now - this.answeredAt < PROMPT_MS);
  }

  /** When a delivery that found no room should come back. */
  slotFor(delivery: Delivery, now: number): number {
    const pace = this.pace(delivery, now);
    const busyMs = Math.max(this.aheadOf(delivery) / pace, this.nextStartAt - now);
    return this.queueOf(delivery).slots.dueAt(now, pace, busyMs, now - (delivery.parked?.since ?? now));
  }

  /** When the next queued job may start: `Infinity` when there is none, or when it must wait for an answer. */
  startsAt(): number {
    const next = (this.live.jobs.peek() ?? this.replays.jobs.peek())?.delivery;
    if (next === undefined || this.active >= this.limit()) return Number.POSITIVE_INFINITY;
    if (next.replay && this.activeReplays >= this.connections(next)) return Number.POSITIVE_INFINITY;
    return this.webhook.rateLimit === null ? 0 : this.nextStartAt;
  }

  /** Live traffic goes ahead of replays. */
  shift(): Job | undefined {
    return this.live.jobs.shift() ?? this.replays.jobs.shift();
  }

  /** All at once, so that the slots which they are given next do not count each other as still queued. */
  takeStale(now: number): Job[] {
    const stale: Job[] = [];
    for (const { jobs } of [this.live, this.replays]) {
      for (let job = jobs.peek(); job && now - job.takenAt > LONGEST_WAIT_MS; job = jobs.peek()) {
        stale.push(job);
        jobs.shift();
      }
    }
    return stale;
  }

  started(delivery: Delivery, now: number): void {
    if (this.active++ === 0) this.progressAt = now;
    if (delivery.replay) this.activeReplays++;
    const { rateLimit } = this.webhook;
    if (rateLimit !== null) this.nextStartAt = Math.max(this.nextStartAt, now - RATE_SLACK_MS) + SECOND / rateLimit;
  }

  /** `result` is missing when no attempt was made. */
  ended(delivery: Delivery, now: number, result?: { failed: boolean; durationMs: number }): void {
    this.active--;
    if (delivery.replay) this.activeReplays--;
    if (result === undefined) return;
    // A first answer and a recovery are believed at once, and any other change gradually.
    const recovered = this.failures > 0 && !result.failed && result.durationMs < this.latencyMs;
    this.latencyMs += (result.durationMs - this.latencyMs) * (recovered || this.answeredAt === 0 ? 1 : 0.1);
    if (!result.failed && (result.durationMs < this.best.durationMs || now - this.best.at > BEST_FOR_MS)) {
      this.best = { durationMs: result.durationMs, at: now };
    }
    this.progressAt = now;
    this.answeredAt = now;
    this.failures = result.failed ? this.failures + 1 : 0;
    if (result.failed) this.replayWindow = Math.max(1, this.replayWindow / 2);
    else if (delivery.replay) this.replayWindow = Math.min(this.replayWindow + 0.25, this.webhook.maxConcurrency);
  }

  /** A changed rate limit applies to the very next start. */
  update(webhook: Webhook, now: number): void {
    if (webhook.rateLimit !== this.webhook.rateLimit) {
      this.nextStartAt = Math.min(this.nextStartAt, now + SECOND / (webhook.rateLimit ?? Number.POSITIVE_INFINITY));
    }
    this.webhook = webhook;
  }

  /** Nothing would be lost by forgetting it. */
  idleSince(time: number): boolean {
    const { live, replays } = this;
    return (
      this.bytes === 0 &&
      Math.max(this.progressAt, this.nextStartAt) < time &&
      live.slots.idleAt(time) &&
      replays.slots.idleAt(time)
    );
  }

  private limit(): number {
    const { maxConcurrency } = this.webhook;
    if (this.failures < FAILURES_TO_HALVE) return maxConcurrency;
    const halved = Math.floor(maxConcurrency / 2 ** Math.floor(this.failures / FAILURES_TO_HALVE));
    return Math.max(halved, Math.min(maxConcurrency, FAILING_CONNECTIONS));
  }

  /** Replays get a window of their own, and never the last quarter of the connections. */
  private connections(delivery: Delivery): number {
    const limit = this.limit();
    return delivery.replay ? Math.max(1, Math.floor(Math.min(this.replayWindow, 0.75 * limit))) : limit;
  }

  /** In deliveries a millisecond. Silence counts as latency, so a receiver that starts to hang is noticed early. */
  private pace(delivery: Delivery, now: number): number {
    const seenMs = Math.max(this.latencyMs, this.active > 0 ? now - this.progressAt : 0);
    const latencyMs = Math.max(1, seenMs < OWN_STALL_MS ? Math.min(seenMs, 2 * this.best.durationMs + 2) : seenMs);
    return Math.min(
      this.connections(delivery) / latencyMs,
      (this.webhook.rateLimit ?? Number.POSITIVE_INFINITY) / SECOND,
    );
  }

  private aheadOf(delivery: Delivery): number {
    const live = this.live.jobs.length + this.live.promised;
    return delivery.replay ? live + this.replays.jobs.length + this.replays.promised : live;
  }
}
