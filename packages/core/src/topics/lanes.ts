/**
 * A lane is a partition in which every record waits for the same time, so that it is in due order and only its head
 * needs watching. Jitter is the choice among a retry tier's lanes.
 */

export const RETRY_LANES = 8;
const JITTER = 0.1;

/** The lanes of a tier are spread evenly inside ±10% of its delay. */
export function retryLaneMs(tierMs: number, lane: number, lanes: number): number {
  return Math.round(tierMs * (1 - JITTER + (2 * JITTER * (lane + 0.5)) / lanes));
}

export const SHORTEST_WAIT_MS = 250;

/** The partitions of the wait topic, doubling from a quarter of a second to 34 minutes. */
export const WAIT_LANES_MS = Array.from({ length: 14 }, (_, lane) => SHORTEST_WAIT_MS * 2 ** lane);

/** The longest lane that overshoots `waitMs` by less than the shortest one. The rest is waited in further lanes. */
export function waitLane(waitMs: number): { lane: number; delayMs: number } {
  const lane = Math.max(
    0,
    WAIT_LANES_MS.findLastIndex((delayMs) => delayMs < waitMs + SHORTEST_WAIT_MS),
  );
  return { lane, delayMs: SHORTEST_WAIT_MS * 2 ** lane };
}
