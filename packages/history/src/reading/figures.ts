import { type AttemptCode, DELIVERY_STATUSES, type DeliveryStatus, HooklineError, webhookTagOf } from '@hookline/core';
import { all, sql } from '../clickhouse/sql.ts';
import type { Buckets, FiguresQuery, Overview, StatusCounts, WebhookActivity } from '../port.ts';
import { DELIVERY_ID, during, tagsOf } from './conditions.ts';
import { selectDeliveries } from './delivery-selection.ts';
import type { Reader } from './reader.ts';

const MOST_STEPS = 1000;

function stepsOf({ from, to, stepMs }: Buckets) {
  const range = { from: Math.floor(from / stepMs) * stepMs, to: Math.ceil(to / stepMs) * stepMs };
  const length = (range.to - range.from) / stepMs;
  if (!(length <= MOST_STEPS + 1)) {
    throw new HooklineError(
      'QUERY_LIMIT',
      `a chart has at most ${MOST_STEPS} steps: take a longer step or a shorter range`,
    );
  }
  return {
    range,
    starts: Array.from({ length }, (_, index) => range.from + index * stepMs),
    step: sql`toUInt16(intDiv(toUnixTimestamp64Milli(created_at) - ${range.from}, ${stepMs}))`,
  };
}

const noCounts = () => Object.fromEntries(DELIVERY_STATUSES.map((status) => [status, 0])) as StatusCounts;

export async function overview(reader: Reader, query: FiguresQuery): Promise<Overview> {
  const { range, starts, step } = stepsOf(query);
  const { fixed } = await selectDeliveries(reader, { tenant: query.tenant, webhook: query.webhook, ...range });
  // One pass gives both. The percentiles keep two significant digits or more, in constant memory, and are exact to 256 ms.
  const { counts, waits } = await reader.db.row<{
    counts: [number, DeliveryStatus, number][];
    waits: (number | null)[];
  }>(
    'bulk',
    sql`SELECT groupArray((step, status, deliveries)) AS counts, quantilesBFloat16Merge(0.5, 0.95, 0.99)(wait) AS waits FROM (
          SELECT ${step} AS step, status, count() AS deliveries, quantilesBFloat16StateIf(0.5, 0.95, 0.99)(
            greatest(0, toUnixTimestamp64Milli(assumeNotNull(first_attempt_at)) - toUnixTimestamp64Milli(created_at)), first_attempt_at IS NOT NULL) AS wait
          FROM delivery_states FINAL WHERE ${fixed} AND status != 'moved' GROUP BY step, status)`,
  );
  const buckets = starts.map((at) => ({ at, ...noCounts() }));
  const totals = noCounts();
  for (const [index, status, deliveries] of counts) {
    Object.assign(buckets[index] ?? {}, { [status]: deliveries });
    totals[status] += deliveries;
  }
  const decided = totals.delivered + totals.retrying + totals.undelivered + totals.gone;
  const [p50 = null, p95 = null, p99 = null] = waits;
  return {
    buckets,
    totals,
    successRate: decided === 0 ? null : totals.delivered / decided,
    waitMs: p50 === null || p95 === null || p99 === null ? null : { p50, p95, p99 },
  };
}

export async function webhookActivity(
  reader: Reader,
  webhookIds: readonly string[],
  buckets: Buckets,
): Promise<Map<string, WebhookActivity>> {
  const { range, starts, step } = stepsOf(buckets);
  const activity = new Map<string, WebhookActivity>(
    webhookIds.map((id) => [id, { buckets: starts.map((at) => ({ at, delivered: 0, failed: 0 })), lastFailure: null }]),
  );
  if (activity.size === 0) return activity;
  const theirs = all(during(reader, range), sql`tag IN ${tagsOf(webhookIds.map(webhookTagOf))}`);
  const [counts, failures] = await Promise.all([
    reader.db.rows<{ webhook: string; step: number; delivered: number; failed: number }>(
      'bulk',
      sql`SELECT webhook_id AS webhook, ${step} AS step, countIf(status = 'delivered') AS delivered,
            countIf(status IN ('retrying', 'undelivered', 'gone')) AS failed
          FROM delivery_states FINAL WHERE ${theirs} GROUP BY webhook, step`,
    ),
    reader.db.rows<{ webhook: string; ms: number; last: [AttemptCode, string, string] }>(
      'bulk',
      sql`SELECT webhook_id AS webhook, toUnixTimestamp64Milli(max(attempt_at)) AS ms,
            argMax((attempt_code, attempt_reason, ${DELIVERY_ID}), attempt_at) AS last
          FROM delivery_log WHERE ${theirs} AND attempt_code != '' GROUP BY webhook`,
    ),
  ]);
  for (const { webhook, step, delivered, failed } of counts)
    Object.assign(activity.get(webhook)?.buckets[step] ?? {}, { delivered, failed });
  for (const {
    webhook,
    ms,
    last: [code, reason, deliveryId],
  } of failures) {
    Object.assign(activity.get(webhook) ?? {}, { lastFailure: { at: ms, code, reason, deliveryId } });
  }
  return activity;
}
