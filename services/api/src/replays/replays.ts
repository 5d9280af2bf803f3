import type { Replay, ReplayRequest } from '@hookline/registry';
import { replayPlanner } from '@hookline/replays';
import type { Access } from '../access/access.ts';
import type { Context, SomeHandlers } from '../http/call.ts';
import { shownPage } from '../http/shown.ts';
import { NO_OUTCOMES, outcomesOf, shownReplay } from './shown-replay.ts';

export function replayHandlers(context: Context) {
  const { registry, history, audit, tenantLimits } = context;
  const planner = replayPlanner(context);
  const withOutcomes = async (access: Access, replay: Replay) =>
    shownReplay(access, replay, (await outcomesOf(context, [replay]))?.get(replay.id));

  async function start(access: Access, request: ReplayRequest) {
    const asked = { ...request, byTenant: access.tenant !== undefined };
    const replay = await tenantLimits.addReplay(access, !!request.deliveryIds, () => planner.start(asked));
    const shown = shownReplay(access, replay, NO_OUTCOMES);
    const { id, tenant, filter, dlq, ids, rateLimit, total } = shown;
    const detail = { filter, dlq, ids, rateLimit, total };
    await audit.record(access.key, { action: 'replay.create', subject: id, tenant, detail });
    return shown;
  }

  async function startOrCount(access: Access, request: ReplayRequest, dryRun: boolean) {
    if (!dryRun) return start(access, request);
    const { total, expired } = await tenantLimits.dryRun(access, () => planner.count(request));
    return { dryRun, total, expired };
  }

  return {
    async replayDelivery({ access, params: { id } }) {
      const { tenant } = access.found('delivery', id, await history.delivery(id));
      return start(access, { deliveryIds: [id], tenant });
    },

    recoverWebhook({ access, params, body: { since, rateLimit, dryRun } }) {
      const { id, tenant } = access.webhook(params.id);
      const filter = { webhook: id, from: since, status: ['undelivered', 'retrying', 'pending'] as const };
      return startOrCount(access, { filter, tenant, rateLimit: rateLimit ?? undefined }, dryRun);
    },

    async createReplay({ access, body: { filter, dlq, ids, rateLimit, dryRun } }) {
      const confined = access.confine(filter ?? {}, 'filter.');
      const tenant = confined.tenant ?? (confined.webhook && access.webhookTenant(confined.webhook));
      const deliveryIds = ids && [...new Set(ids)];
      return startOrCount(access, { filter, dlq, deliveryIds, tenant, rateLimit: rateLimit ?? undefined }, dryRun);
    },

    async listReplays({ access, query }) {
      const page = registry.replays.list({ ...query, tenant: access.tenant });
      const outcomes = await outcomesOf(context, page.data);
      return shownPage(page, (replay) => shownReplay(access, replay, outcomes?.get(replay.id)));
    },

    getReplay: ({ access, params: { id } }) =>
      withOutcomes(access, access.found('replay', id, registry.replays.get(id))),

    async cancelReplay({ access, params: { id } }) {
      const { tenant } = access.found('replay', id, registry.replays.get(id));
      const replay = await registry.replays.cancel(id);
      await audit.record(access.key, { action: 'replay.cancel', subject: id, tenant });
      return withOutcomes(access, replay);
    },
  } satisfies SomeHandlers;
}
