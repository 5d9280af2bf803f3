import { CANCELLABLE, type Hold } from '@hookline/core';
import type { CancellationOrder } from '@hookline/registry';
import { newestFirst, pageOf } from '@hookline/registry/paging';
import type * as wire from '@hookline/wire';
import type { Context, SomeHandlers } from '../http/call.ts';
import { badField, notFound } from '../http/problem.ts';
import { shownFilter, shownPage, timeText } from '../http/shown.ts';

export function shownHold({ id, scope, createdAt }: Hold): wire.Hold {
  const { tenant = null, webhook = null, event = null } = scope;
  return { id, tenant, webhook, event, createdAt: timeText(createdAt) };
}

function shownCancellation({ id, state, scope, cancelled, createdAt }: CancellationOrder): wire.Cancellation {
  return { id, state, filter: shownFilter(scope), cancelled, createdAt: timeText(createdAt) };
}

function shownErasure({ id, state, scope, eventIds, createdAt }: CancellationOrder): wire.Erasure {
  const ids = eventIds ? [...eventIds] : null;
  return { id, state, tenant: scope.tenant ?? null, eventIds: ids, createdAt: timeText(createdAt) };
}

/** Holds, cancellations and erasures: the rules that the dispatcher applies to whatever reaches it. */
export function ruleHandlers({ registry, history, audit }: Context) {
  const { rules } = registry;

  /** The tenant that a rule concerns. A rule for a mistyped webhook would seem to stand, and stop nothing. */
  function tenantOf({ tenant, webhook }: Hold['scope'], field: string): string | undefined {
    if (webhook === undefined) return tenant;
    const owner = registry.webhooks.tenantOf(webhook);
    if (owner === undefined) throw badField(field, 'names no webhook', 404);
    if ((tenant ?? owner) !== owner) throw badField(field, `is not a webhook of the tenant "${tenant}"`);
    return owner;
  }

  function order(kind: 'cancellation' | 'erasure', id: string): CancellationOrder {
    const found = rules.cancellation(id);
    if (found?.erases !== (kind === 'erasure')) throw notFound(kind, id);
    return found;
  }

  return {
    async createHold({ access, body }) {
      const tenant = tenantOf(body, 'webhook');
      const hold = await rules.hold(body);
      await audit.record(access.key, { action: 'hold.create', subject: hold.id, tenant, detail: body });
      return shownHold(hold);
    },

    listHolds({ access, query }) {
      const holds = registry.holds().toSorted(newestFirst);
      const page = pageOf(holds, query, ({ scope }) => access.isTouchedBy(scope));
      return shownPage(page, shownHold);
    },

    async deleteHold({ access, params }) {
      const { id, scope } = await rules.lift(params.id);
      const tenant = scope.webhook ? registry.webhooks.tenantOf(scope.webhook) : scope.tenant;
      await audit.record(access.key, { action: 'hold.lift', subject: id, tenant, detail: scope });
      return undefined;
    },

    async createCancellation({ access, body: { filter, dryRun } }) {
      const tenant = tenantOf(filter, 'filter.webhook');
      if (dryRun) {
        return { dryRun, total: (await history.countDeliveries({ ...filter, status: CANCELLABLE })).total };
      }
      const made = shownCancellation(await rules.cancel(filter));
      await audit.record(access.key, { action: 'cancellation.create', subject: made.id, tenant, detail: made.filter });
      return made;
    },

    listCancellations: ({ query }) =>
      shownPage(rules.listCancellations({ ...query, erases: false }), shownCancellation),

    getCancellation: ({ params }) => shownCancellation(order('cancellation', params.id)),

    async createErasure({ access, body: { dryRun, ...what } }) {
      const { tenant, eventIds } = what;
      if (dryRun) {
        let total = 0;
        for (const eventId of new Set(eventIds ?? [undefined])) {
          total += (await history.countDeliveries({ tenant, eventId })).total;
        }
        return { dryRun, total };
      }
      const made = shownErasure(await rules.erase(what));
      await audit.record(access.key, { action: 'erasure.create', subject: made.id, tenant, detail: what });
      return made;
    },

    listErasures: ({ query }) => shownPage(rules.listCancellations({ ...query, erases: true }), shownErasure),

    getErasure: ({ params }) => shownErasure(order('erasure', params.id)),
  } satisfies SomeHandlers;
}
