import type { Shift } from '../deps.ts';
import { recorded } from '../recorded.ts';
import { nextWork } from '../shift.ts';

/** Carries erasures out in this process's history. Every process does, elected or not: its store may be its own. */
export async function eraseHistory(shift: Shift): Promise<void> {
  const { history, signal } = shift;
  const { rules } = shift.registry;
  let storeId = '';
  while ((await nextWork(shift, () => rules.erasuresOwed(storeId))).length > 0) {
    await shift.persist('erase from history', async () => {
      storeId = await history.storeId();
      const erasures = rules.erasuresOwed(storeId);
      // The recorder drops what is erased, but it may have had some of it in hand already.
      if (erasures.length > 0) await recorded(shift);
      for (const { id, scope, eventIds, createdAt } of erasures) {
        signal.throwIfAborted();
        const erased = await history.erase({ tenant: scope.tenant, eventIds, upTo: createdAt });
        await rules.markErased(id, storeId);
        shift.logger.info({ erasure: id, ...erased }, 'erased from history');
      }
    });
  }
}
