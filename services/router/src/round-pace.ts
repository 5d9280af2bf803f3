import { SECOND } from '@hookline/core';

const RATE_PER_MS_OF_INTERVAL = 1000;
const LONGEST_INTERVAL_MS = 20;

/**
 * Each round costs writes of its own, so a stream of single events would spend most of the process on tiny rounds. They
 * are spaced by a millisecond for each 1,000 events a second, and a lighter load never waits.
 */
export class RoundPace {
  /** About the events of the last second. */
  private rate = 0;
  private beganAt = 0;

  began(events: number, now: number): void {
    this.rate = events + this.rate * Math.exp(-this.since(now) / SECOND);
    this.beganAt = now;
  }

  waitMs(now: number): number {
    const intervalMs = Math.min(Math.floor(this.rate / RATE_PER_MS_OF_INTERVAL), LONGEST_INTERVAL_MS);
    return Math.max(0, intervalMs - this.since(now));
  }

  /** A clock that was set back makes no wait longer. */
  private since(now: number): number {
    return Math.abs(now - this.beganAt);
  }
}
