import { HooklineError, MINUTE, SECOND, sleep, within } from '@hookline/core';
import type { ReplayOutcomes } from '@hookline/history';
import type { Replay } from '@hookline/registry';
import { candidatesOf, fateOf } from '@hookline/replays';
import type { Shift } from '../deps.ts';
import { nextWork } from '../shift.ts';
import { END } from './run.ts';
import { Successes } from './successes.ts';

const POLL_MS = 250;
const LONGEST_POLL_MS = 5 * SECOND;
const ANSWER_MS = 30 * SECOND;
const STALLED_MS = 2 * SECOND;
const LONGEST_RECOUNT_MS = 10 * MINUTE;
const REPLAYS_A_QUERY = 500;

/** What was last heard of a replay, and when to look again. Both waits grow while nothing moves. */
interface Watch {
  heard: number;
  movedAt: number;
  lookAt: number;
  recountAt: number;
}

/**
 * Ends replays. One that has handed everything over stays `running`, and so can be cancelled, while history shows that
 * some of it still awaits a first attempt. When history cannot say, it is done.
 */
export async function finishReplays(shift: Shift): Promise<void> {
  const { registry, clock, signal } = shift;
  let watches = new Map<string, Watch>();
  const handedOver = () => registry.replays.running().filter(({ cursor }) => cursor === END);
  while (!signal.aborted) {
    await nextWork(shift, handedOver);
    await sleep(clock, POLL_MS, signal);
    const now = clock.now();
    const fresh = (): Watch => ({ heard: 0, movedAt: now, lookAt: now, recountAt: now });
    const watched = handedOver().map((replay) => ({ replay, watch: watches.get(replay.id) ?? fresh() }));
    watches = new Map(watched.map(({ replay, watch }) => [replay.id, watch]));
    const due = watched.filter(({ watch }) => watch.lookAt <= now).slice(0, REPLAYS_A_QUERY);
    if (due.length > 0) await shift.persist('finish replays', () => look(shift, due));
  }
}

async function look(shift: Shift, due: { replay: Replay; watch: Watch }[]): Promise<void> {
  const { registry, history, clock } = shift;
  const askedAt = clock.now();
  const asking = history.replayOutcomes(due.map(({ replay }) => replay.id));
  const outcomes = await within(clock, ANSWER_MS, asking).catch((error) => {
    if (error instanceof HooklineError && error.code === 'HISTORY_BUSY') throw error;
  });
  // Watching takes a tenth of history's time at most.
  const leastWaitMs = 10 * (clock.now() - askedAt);
  const over: Replay[] = [];
  for (const { replay, watch } of due) {
    const fared = outcomes?.get(replay.id);
    if (!fared || (await isOver(shift, replay, watch, fared))) over.push(replay);
    watch.lookAt = clock.now() + Math.min(Math.max(leastWaitMs, (clock.now() - watch.movedAt) / 4), LONGEST_POLL_MS);
  }
  const done = { state: 'done', finishedAt: clock.now() } as const;
  await Promise.all(over.map((replay) => registry.replays.saveProgress(replay.id, { ...replay, ...done })));
}

async function isOver(shift: Shift, replay: Replay, watch: Watch, fared: ReplayOutcomes): Promise<boolean> {
  const now = shift.clock.now();
  const heard = Object.values(fared).reduce((sum, count) => sum + count, 0);
  if (heard >= replay.replayed) return true;
  if (heard !== watch.heard) Object.assign(watch, { heard, movedAt: now });
  if (now < Math.max(watch.recountAt, watch.movedAt + STALLED_MS)) return false;
  const failed = fared.retrying + fared.undelivered + fared.gone;
  // History is walked without bodies, so those that had expired look owed.
  const over = !(await owesMoreThan(shift, replay, failed + (replay.spans ? 0 : replay.expired)));
  const tookMs = shift.clock.now() - now;
  watch.recountAt = now + Math.min(Math.max(now - watch.movedAt, 20 * tookMs), LONGEST_RECOUNT_MS);
  return over;
}

/**
 * Counts what could still be sent. The dispatcher drops without a word a delivery that was erased, or that another copy
 * has delivered, so history's outcomes alone may never add up.
 */
async function owesMoreThan(shift: Shift, replay: Replay, most: number): Promise<boolean> {
  const successes = new Successes(shift);
  let owed = 0;
  for await (const { candidates } of candidatesOf(shift, replay, { bodies: false, signal: shift.signal })) {
    shift.signal.throwIfAborted();
    if (replay.spans) await successes.update(candidates);
    for (const candidate of candidates) {
      const fate = fateOf(shift.registry, replay, candidate);
      if (fate !== 'skipped' && fate !== 'excluded' && (candidate.lastSuccessAt ?? 0) < replay.createdAt) owed++;
    }
    if (owed > most) return true;
  }
  return false;
}
