import { MINUTE, type Service, sleep, within } from '@hookline/core';
import { STOP_WAIT_MS } from '@hookline/log';
import type { ReplayerDeps, Shift } from './deps.ts';
import { whileElected } from './election.ts';
import { finishReplays } from './replays/finisher.ts';
import { runReplays } from './replays/runner.ts';
import { markCancelled } from './rules/cancellations.ts';
import { eraseHistory } from './rules/erasures.ts';
import { beginShift } from './shift.ts';

const SWEEP_EVERY_MS = 10 * MINUTE;

/** Does what operators have asked for in the config topic, which also holds its progress, so any process can carry on. */
export function startReplayer(deps: ReplayerDeps): Service {
  const troubles = new Map<string, string>();
  const stopping = new AbortController();
  const erasing = eraseHistory(beginShift(deps, stopping.signal, troubles));
  const election = whileElected(deps, async (signal) => {
    const shift = beginShift(deps, signal, troubles);
    await deps.registry.caughtUp();
    await Promise.all([runReplays(shift, troubles), finishReplays(shift), markCancelled(shift), sweep(shift)]);
  });
  return {
    trouble: () => election.trouble() ?? troubles.values().next().value,
    async stop() {
      stopping.abort();
      await Promise.all([election.stop(), within(deps.clock, STOP_WAIT_MS, erasing)]);
    },
  };
}

async function sweep(shift: Shift): Promise<void> {
  while (await shift.persist('sweep the config topic', () => shift.registry.sweep())) {
    await sleep(shift.clock, SWEEP_EVERY_MS, shift.signal);
  }
}
