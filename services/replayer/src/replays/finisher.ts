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
const FIRST_RECOUNT_MS = 2 * SECOND;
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
    const fresh = (): Watch => ({ heard: 0, movedAt: now, lookAt: now, recountAt: now + FIRST_RECOUNT_MS });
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
  const { clock } = shift;
  const heard = Object.values(fared).reduce((sum, count) => sum + count, 0);
  if (heard >= replay.replayed) return true;
  if (heard !== watch.heard)
    Object.assign(watch, { heard, movedAt: clock.now(), recountAt: clock.now() + FIRST_RECOUNT_MS });
  if (clock.now() < watch.recountAt) return false;
  const owed = await countOwed(shift, replay);
  watch.recountAt = clock.now() + Math.min(clock.now() - watch.movedAt, LONGEST_RECOUNT_MS);
  return owed <= fared.retrying + fared.undelivered + fared.gone;
}

/**
 * How many of the set could still be sent. The dispatcher drops without a word a delivery that was erased, or that
 * another copy has delivered, so history's outcomes alone may never add up.
 */
async function countOwed(shift: Shift, replay: Replay): Promise<number> {
  const successes = new Successes(shift);
  let owed = 0;
  for await (const { candidates } of candidatesOf(shift, replay, { bodies: true, signal: shift.signal })) {
    shift.signal.throwIfAborted();
    if (replay.spans) await successes.update(candidates);
    for (const candidate of candidates) {
      const sendable = typeof fateOf(shift.registry, replay, candidate) !== 'string';
      if (sendable && (candidate.lastSuccessAt ?? 0) < replay.createdAt) owed++;
    }
  }
  return owed;
}
