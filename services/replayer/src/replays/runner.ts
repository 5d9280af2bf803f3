import type { Replay } from '@hookline/registry';
import type { Shift } from '../deps.ts';
import { beginShift } from '../shift.ts';
import { END, Run } from './run.ts';

/** Every run holds a batch in memory. */
const MOST_AT_ONCE = 64;
const MOST_OF_A_TENANT = 16;

/** Each class has places of its own, so that listed ids wait for no long replay, and an operator for no tenant. */
const classOf = ({ deliveryIds, byTenant }: Replay) => (deliveryIds ? 'ids' : byTenant ? 'tenant' : 'operator');

/** Keeps a `Run` going for each replay that has something left to hand over, oldest first, until the shift ends. */
export async function runReplays(shift: Shift, troubles: Map<string, string>): Promise<void> {
  const { registry, signal } = shift;
  const active = new Map<string, { replay: Replay; stop: AbortController; ended: Promise<void> }>();

  function review(): void {
    for (const [id, { stop }] of active) if (signal.aborted || registry.isReplayCancelled(id)) stop.abort();
    if (signal.aborted) return;
    for (const replay of registry.replays.running()) if (replay.cursor !== END && !active.has(replay.id)) start(replay);
  }

  function start(replay: Replay): void {
    const rivals = [...active.values()].filter((run) => classOf(run.replay) === classOf(replay));
    const ofTenant = rivals.filter((run) => run.replay.tenant === replay.tenant);
    if (rivals.length >= MOST_AT_ONCE || ofTenant.length >= MOST_OF_A_TENANT) return;
    const stop = new AbortController();
    const ended = new Run(beginShift(shift, stop.signal, troubles), replay).toEnd().then(() => {
      active.delete(replay.id);
      review();
    });
    active.set(replay.id, { replay, stop, ended });
  }

  const stopListening = registry.onChange(review);
  review();
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
  stopListening();
  review();
  await Promise.all([...active.values()].map(({ ended }) => ended));
}
