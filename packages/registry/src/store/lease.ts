import type { Clock } from '@hookline/core';

/**
 * The reader's half of the barrier. A writer acknowledges only once `leaseMs` has passed since its record was stored.
 * So every acknowledged record lies below an end offset that was asked for less than `leaseMs` ago, and a reader that
 * has read up to such an offset need not ask again.
 */
export class Lease {
  /** When the latest finished check began. */
  private heldSince = Number.NEGATIVE_INFINITY;
  private running: { beganAt: number; done: Promise<void> } | undefined;
  /** Follows the running check, for the callers to whom that one is too old. */
  private queued: Promise<void> | undefined;

  /** `check` asks for the end offset and resolves once it has been read up to. It never rejects. */
  constructor(
    private readonly clock: Clock,
    private readonly leaseMs: number,
    private readonly check: () => Promise<void>,
  ) {}

  caughtUp(): Promise<void> | undefined {
    const now = this.clock.now();
    if (this.covers(this.heldSince, now)) {
      // Renewing at half-life keeps a busy caller from ever waiting, and costs nothing when nobody calls.
      if (now - this.heldSince >= this.leaseMs / 2 && !this.running && !this.queued) void this.begin();
      return undefined;
    }
    if (this.queued) return this.queued;
    if (!this.running) return this.begin();
    if (this.covers(this.running.beganAt, now)) return this.running.done;
    this.queued = this.running.done.then(() => {
      this.queued = undefined;
      return this.begin();
    });
    return this.queued;
  }

  /** A clock that was set back ends the lease. */
  private covers(beganAt: number, now: number): boolean {
    return now >= beganAt && now - beganAt < this.leaseMs;
  }

  private begin(): Promise<void> {
    const beganAt = this.clock.now();
    const done = this.check().then(() => {
      this.heldSince = beganAt;
      this.running = undefined;
    });
    this.running = { beganAt, done };
    return done;
  }
}
