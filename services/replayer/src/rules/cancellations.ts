import { CANCELLABLE, type DeliveryFact, type DeliveryStatus, refOf } from '@hookline/core';
import { factRecords } from '@hookline/log';
import type { Chore } from '@hookline/registry';
import { ruleOn } from '@hookline/replays';
import type { Shift } from '../deps.ts';
import { recorded } from '../recorded.ts';
import { nextWork } from '../shift.ts';

/** A deleted webhook's dead letters stay what they are. */
const STATUSES: Record<Chore['kind'], readonly DeliveryStatus[]> = {
  deletion: ['pending', 'retrying'],
  cancellation: CANCELLABLE,
};
const CHORES_A_ROUND = 100;
const BATCH_ROWS = 5000;

/**
 * Makes history say at once what cancellations and deletions have done. The dispatcher stops a delivery when it next
 * sees it, but that may be hours away, and it never sees a dead letter again.
 */
export async function markCancelled(shift: Shift): Promise<void> {
  const { rules } = shift.registry;
  while ((await nextWork(shift, () => rules.chores())).length > 0) {
    await shift.persist('mark cancelled deliveries in history', async () => {
      // Someone is waiting for a cancellation, and nobody for a deletion.
      const rank = ({ kind }: Chore) => Number(kind === 'deletion');
      const chores = rules
        .chores()
        .sort((a, b) => rank(a) - rank(b))
        .slice(0, CHORES_A_ROUND);
      await recorded(shift);
      for (const chore of chores) await mark(shift, chore);
      // `done` promises that the lists show it.
      if (chores.some(({ kind, cancelled }) => kind === 'cancellation' && cancelled > 0)) await recorded(shift);
      await Promise.all(chores.map((chore) => rules.saveChore(chore, true)));
    });
  }
}

async function mark({ history, log, topics, registry, clock, signal }: Shift, chore: Chore): Promise<void> {
  // The facts bear the rule's time, so whatever happened later, such as a forced replay, still has the last word.
  const at = chore.createdAt + 1;
  const reason = chore.kind === 'deletion' ? 'the webhook was deleted' : `cancelled by ${chore.id}`;
  const filter = { ...chore.scope, to: Math.min(chore.scope.to ?? at, at), status: STATUSES[chore.kind] };
  for await (const batch of history.scan(filter, {
    asOf: at,
    cursor: chore.cursor,
    bodies: false,
    batchSize: BATCH_ROWS,
  })) {
    signal.throwIfAborted();
    const facts = batch.deliveries
      .filter((row) => row.lastSuccessAt === null && !ruleOn(registry, row)?.erases)
      .map((row): DeliveryFact => ({ kind: 'delivery', ...refOf(row), at, status: 'cancelled', reason }));
    if (facts.length > 0) await log.append(factRecords(log, topics, facts, clock.now()));
    chore.cancelled += facts.length;
    chore.cursor = batch.cursor;
    await registry.rules.saveChore(chore, false);
  }
}
