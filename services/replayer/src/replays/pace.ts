import { SECOND } from '@hookline/core';

const FIRST_RATE = 200;
const DOUBLING_MS = 200;
const STEPS_A_SECOND = 20;
const LARGEST_STEP = 5000;

/** Hands deliveries over in small, even steps: gently at first, and never faster than the replay's rate limit. */
export class Pace {
  private readyAt: number;

  constructor(
    private readonly startedAt: number,
    private readonly rateLimit = Number.POSITIVE_INFINITY,
  ) {
    this.readyAt = startedAt;
  }

  waitMs(now: number): number {
    return Math.max(0, this.readyAt - now);
  }

  /** The most that the next step may send. */
  quota(now: number): number {
    return Math.min(Math.ceil(this.rate(now) / STEPS_A_SECOND), LARGEST_STEP);
  }

  /** A late timer is made up for, by one step at most. A longer stall earns no burst. */
  spend(count: number, now: number): void {
    this.readyAt = Math.max(this.readyAt, now - SECOND / STEPS_A_SECOND) + (count * SECOND) / this.rate(now);
  }

  private rate(now: number): number {
    return Math.min(this.rateLimit, FIRST_RATE * 2 ** ((now - this.startedAt) / DOUBLING_MS));
  }
}
