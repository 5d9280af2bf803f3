import { type Clock, systemClock } from '@hookline/core';
import { type NewReplay, Refusal, type Replay, type ReplayRequest } from '@hookline/registry';
import type { Coverage, ReplaySources } from './candidates.ts';
import { dlqCandidates } from './dlq/dlq-candidates.ts';
import { countRemoved } from './dlq/removed.ts';
import { historyCandidates, historyQuery } from './history-candidates.ts';
import { resolveRange, sizeOfSpans } from './spans.ts';

export const MAX_REPLAY_IDS = 1000;

/** A longer unfiltered range starts without being read first. Its `total` falls by the repeats that it turns out to hold. */
const MOST_COUNTED_AT_START = 50_000;

export interface ReplayPlanner {
  /** A dry run. `expired` is the part of `total` that cannot be sent. */
  count(request: ReplayRequest): Promise<Pick<Replay, 'total' | 'expired'>>;
  /** Fixes the set as it is now, and leaves it to the replayer. */
  start(request: ReplayRequest): Promise<Replay>;
}

export function replayPlanner(deps: ReplaySources & { clock?: Clock }): ReplayPlanner {
  const { log, topics, registry, history, clock = systemClock } = deps;

  async function plan(request: NewReplay & Coverage, exact: boolean): Promise<NewReplay> {
    const { deliveryIds, dlq, filter, createdAt } = request;
    if (deliveryIds) return { ...request, ...(await findIds(request, deliveryIds)) };
    if (!dlq) {
      const query = historyQuery(request);
      return { ...request, ...(await history.countDeliveries(query.filter, { asOf: query.asOf })) };
    }
    const resolved = await resolveRange(log, topics.dlq, dlq);
    const spans = resolved.map(({ partition, from, to }) => ({ partition, from, to }));
    const removed = await countRemoved(deps, resolved, dlq, filter, createdAt);
    let letters = sizeOfSpans(spans);
    if (exact || letters <= MOST_COUNTED_AT_START || Object.values(filter ?? {}).some((value) => value !== undefined)) {
      letters = 0;
      for await (const batch of dlqCandidates(deps, { ...request, spans }, { bodies: false })) {
        letters += batch.candidates.length + batch.removed;
      }
    }
    return { ...request, spans, total: letters + removed, expired: removed };
  }

  async function findIds(request: Coverage, ids: readonly string[]) {
    const webhookIds = new Set<string>();
    const missing = new Set(ids);
    for await (const { candidates } of historyCandidates(history, request, { bodies: false })) {
      for (const { id, webhookId } of candidates) if (missing.delete(id)) webhookIds.add(webhookId);
    }
    for (const id of missing) throw new Refusal('NOT_FOUND', `there is no delivery ${id}`, 'ids');
    const { filter, asOf } = historyQuery(request);
    return { ...(await history.countDeliveries(filter, { asOf })), webhookIds: [...webhookIds] };
  }

  const begin = (request: ReplayRequest) => ({ ...checked(request), total: 0, expired: 0, createdAt: clock.now() });

  return {
    async count(request) {
      const { total, expired } = await plan(begin(request), true);
      return { total, expired };
    },
    async start(request) {
      const begun = begin(request);
      const replay = await plan(begun, false);
      // The replayer counts an expired body when it comes to it. A removed letter is one that it never comes to.
      return registry.replays.create({ ...replay, expired: replay.spans ? replay.expired : 0 }, begun.createdAt);
    },
  };
}

/** The request with its tenant in its filter. */
function checked({ deliveryIds, filter, dlq, rateLimit, tenant, byTenant }: ReplayRequest): ReplayRequest {
  if (Boolean(deliveryIds) === Boolean(filter ?? dlq)) {
    throw new Refusal('INVALID', 'give either ids, or a filter, a range of the dead-letter topic or both', 'filter');
  }
  if (deliveryIds && (deliveryIds.length === 0 || deliveryIds.length > MAX_REPLAY_IDS)) {
    throw new Refusal('INVALID', `one replay takes from 1 to ${MAX_REPLAY_IDS} ids; use a filter for more`, 'ids');
  }
  if (dlq && filter?.status && !filter.status.includes('undelivered')) {
    throw new Refusal('INVALID', 'dead letters are "undelivered", so the status must include that', 'filter.status');
  }
  if (tenant !== undefined && tenant !== (filter?.tenant ?? tenant)) {
    throw new Refusal('INVALID', `this replay is confined to the tenant ${tenant}`, 'filter.tenant');
  }
  return {
    deliveryIds,
    dlq,
    rateLimit,
    tenant,
    byTenant,
    filter: tenant === undefined ? filter : { ...filter, tenant },
  };
}
