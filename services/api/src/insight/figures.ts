import { DAY, HOUR, MINUTE } from '@hookline/core';
import type { Buckets } from '@hookline/history';
import type { Context, SomeHandlers } from '../http/call.ts';
import { badField } from '../http/problem.ts';
import { timeText } from '../http/shown.ts';

const ROUND_STEPS_MS = [
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
];

/** The window, widened to whole steps of a round length, of which about `buckets` cover it. */
function bucketsOf(query: { from?: number; to?: number; buckets: number }, now: number): Buckets {
  const { to = now, from = to - DAY, buckets } = query;
  if (from >= to) throw badField('from', 'must be before "to", which is now by default');
  const shortestMs = (to - from) / buckets;
  // A window such as "the last hour" has grown a little on its way here, and still gets the step that it was meant to.
  const stepMs = ROUND_STEPS_MS.find((ms) => ms >= 0.99 * shortestMs) ?? Math.ceil((0.99 * shortestMs) / DAY) * DAY;
  return { from: Math.floor(from / stepMs) * stepMs, to: Math.ceil(to / stepMs) * stepMs, stepMs };
}

const shownWindow = ({ from, to, stepMs }: Buckets) => ({ from: timeText(from), to: timeText(to), bucketMs: stepMs });

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

export function figureHandlers({ history, clock }: Context) {
  return {
    async getStats({ access, query }) {
      const { tenant, webhook } = access.confine(query);
      const range = bucketsOf(query, clock.now());
      const { buckets, ...figures } = await history.overview({ ...range, tenant, webhook });
      const series = buckets.map(({ at, ...outcomes }) => ({ at: timeText(at), outcomes }));
      return { ...shownWindow(range), series, ...figures };
    },

    async getWebhookStats({ access, query }) {
      for (const id of query.ids) access.webhookTenant(id);
      const range = bucketsOf(query, clock.now());
      const activity = await history.webhookActivity(query.ids, range);
      const data = [...activity].map(([webhookId, { buckets, lastFailure }]) => {
        const delivered = buckets.map((bucket) => bucket.delivered);
        const failed = buckets.map((bucket) => bucket.failed);
        const attempted = sum(delivered) + sum(failed);
        return {
          webhookId,
          delivered,
          failed,
          successRate: attempted > 0 ? sum(delivered) / attempted : null,
          lastFailure: lastFailure && { ...lastFailure, at: timeText(lastFailure.at) },
        };
      });
      return { ...shownWindow(range), data };
    },
  } satisfies SomeHandlers;
}
