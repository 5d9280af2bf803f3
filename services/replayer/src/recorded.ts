import { SECOND, sleep } from '@hookline/core';
import type { Shift } from './deps.ts';

const POLL_MS = 100;

/** Resolves once history holds every fact that is in the log now. Rejects when that takes longer than `limitMs`. */
export async function recorded(shift: Shift, limitMs = 30 * SECOND): Promise<void> {
  const { log, topics, clock, signal } = shift;
  const deadline = clock.now() + limitMs;
  const [group, ranges] = await Promise.all([shift.recorderGroup(), log.ranges(topics.attempts)]);
  while (!signal.aborted) {
    const committed = await log.committed(group, topics.attempts);
    if (ranges.every(({ partition, start, end }) => Math.max(committed[partition] ?? 0, start) >= end)) return;
    if (clock.now() >= deadline) throw new Error(shift.history.trouble() ?? 'the recorder is behind, or not running');
    await sleep(clock, POLL_MS, signal);
  }
  signal.throwIfAborted();
}
