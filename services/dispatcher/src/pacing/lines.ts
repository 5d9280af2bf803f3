import { type Clock, every, Fifo, MINUTE, type Webhook } from '@hookline/core';
import { costOf, type Job } from '../job.ts';
import { Line } from './line.ts';

/** For the bodies of all queued and open jobs. */
const MEMORY_BYTES = 160 * 1024 * 1024;
const SWEEP_MS = 250;
const FORGET_AFTER_MS = 5 * MINUTE;

export interface LineListener {
  /** Some line may be able to start a job. */
  onReady(): void;
  /** The job has waited too long, and has left its queue. */
  onStale(line: Line, job: Job): void;
}

/**
 * How much of a shared resource a line may hold: half of what is still free, so that each further hog gets less. The last
 * quarter is kept for lines that can be trusted to give it back soon.
 */
const allowance = (total: number, used: number, trusted: boolean) => (total - used - (trusted ? 0 : total / 4)) / 2;

/** Every webhook's line, and what they share: sockets, memory and turns. */
export class Lines {
  /** Open requests. */
  active = 0;
  /** Of every queued and open job. */
  bytes = 0;

  private readonly byWebhook = new Map<string, Line>();
  private readonly ready = new Fifo<Line>();
  /** Lines with queued jobs. */
  private readonly waiting = new Set<Line>();
  private cancelSweep: (() => void) | undefined;
  private readonly stopForgetting: () => void;

  constructor(
    private readonly clock: Clock,
    private readonly sockets: number,
    private readonly listener: LineListener,
  ) {
    this.stopForgetting = every(clock, MINUTE, () => {
      const time = clock.now() - FORGET_AFTER_MS;
      for (const [id, line] of this.byWebhook) if (line.idleSince(time)) this.byWebhook.delete(id);
    });
  }

  get readyCount(): number {
    return this.ready.length;
  }

  of(webhook: Webhook, now: number): Line {
    let line = this.byWebhook.get(webhook.id);
    if (line === undefined) {
      line = new Line(webhook);
      this.byWebhook.set(webhook.id, line);
    } else if (line.webhook !== webhook) line.update(webhook, now);
    return line;
  }

  /** Charges the job to its line if there is room for it. It stays charged until `release`. */
  reserve(line: Line, job: Job, now: number): boolean {
    const cost = costOf(job);
    const allowed = allowance(MEMORY_BYTES, this.bytes, line.isTrusted(line.bytes, now));
    if (line.bytes + cost > allowed || !line.hasRoomFor(job.delivery, now)) return false;
    line.bytes += cost;
    this.bytes += cost;
    return true;
  }

  release(line: Line, job: Job): void {
    const cost = costOf(job);
    line.bytes -= cost;
    this.bytes -= cost;
  }

  enqueue(line: Line, job: Job): void {
    line.queueOf(job.delivery).jobs.push(job);
    this.waiting.add(line);
    this.cancelSweep ??= this.clock.after(SWEEP_MS, () => this.sweep());
    this.wake(line);
  }

  /** The next line, in turn, that may start a job now. `wake` it afterwards. */
  nextReady(now: number): Line | undefined {
    for (let line = this.ready.shift(); line !== undefined; line = this.ready.shift()) {
      line.woken = false;
      const startsAt = line.startsAt();
      const allowed = allowance(this.sockets, this.active, line.isTrusted(line.active, now));
      if (startsAt <= now && line.active < allowed) return line;
      // Longer waits, and those for a socket, end with an answer or a sweep.
      if (startsAt > now && startsAt <= now + 2 * SWEEP_MS) this.wakeAfter(line, Math.ceil(startsAt - now));
    }
    return undefined;
  }

  wake(line: Line): void {
    if (line.woken || line.startsAt() === Number.POSITIVE_INFINITY) return;
    line.woken = true;
    this.ready.push(line);
    this.listener.onReady();
  }

  /** Hands every queued job to `onStale`, and sets no more timers. */
  close(): void {
    this.cancelSweep?.();
    this.stopForgetting();
    for (const line of this.waiting)
      for (let job = line.shift(); job; job = line.shift()) this.listener.onStale(line, job);
  }

  private wakeAfter(line: Line, delayMs: number): void {
    line.woken = true;
    this.clock.after(delayMs, () => {
      line.woken = false;
      this.wake(line);
    });
  }

  private sweep(): void {
    const now = this.clock.now();
    for (const line of this.waiting) {
      for (const job of line.takeStale(now)) this.listener.onStale(line, job);
      if (line.queued === 0) this.waiting.delete(line);
      else this.wake(line);
    }
    this.cancelSweep = this.waiting.size > 0 ? this.clock.after(SWEEP_MS, () => this.sweep()) : undefined;
  }
}
