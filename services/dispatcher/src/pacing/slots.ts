import { HOUR, MINUTE, SECOND, SHORTEST_WAIT_MS, waitLane } from '@hookline/core';

/** A delivery comes back this much ahead of its slot at most, to wait the rest in memory. */
const LEAD_MS = 2 * SECOND;

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

/**
 * When each parked delivery of one queue should come back: about when the webhook's pace will reach it.
 *
 * A parked record cannot be recalled, and the pace may change. So a delivery is parked for no longer than it has
 * already waited, within bounds; one whose slot lies further off comes back without a slot, and asks again.
 */
export class Slots {
  /** The first slot that has not been given out. */
  private horizon = 0;
  private paceAtReset = 0;
  /** Parked and not yet back. A large backlog is rewritten less often, since each rewrite costs. */
  private away = 0;

  /** `pace` is in deliveries a millisecond, and `busyMs` is how long what is in memory will take. */
  dueAt(now: number, pace: number, busyMs: number, waitedMs: number): number {
    if (this.horizon < now || pace > 2 * this.paceAtReset) {
      this.horizon = now;
      this.paceAtReset = pace;
    }
    const longestMs = clamp(waitedMs, clamp(++this.away, 8 * SECOND, 2 * MINUTE), HOUR);
    const slot = Math.max(this.horizon, now + busyMs);
    if (slot - now > longestMs) return now + waitLane(longestMs).delayMs;
    this.horizon = slot + 1 / pace;
    // Whole steps, so that few lanes add up to the wait.
    const waitMs = slot - now - Math.min(LEAD_MS, 0.6 * busyMs);
    return now + SHORTEST_WAIT_MS * Math.max(1, Math.floor(waitMs / SHORTEST_WAIT_MS));
  }

  cameBack(): void {
    if (this.away > 0) this.away--;
  }

  idleAt(now: number): boolean {
    return this.horizon < now;
  }
}

/** A held delivery is looked at often at first, and never less often than lets it flow soon after the hold is lifted. */
export const heldUntil = (now: number, waitedMs: number): number =>
  now + waitLane(clamp(waitedMs, 2 * SECOND, 64 * SECOND)).delayMs;
