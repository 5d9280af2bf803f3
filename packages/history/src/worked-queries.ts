/** The queries of docs/sql.md. This module imports nothing, so that the dashboard can bundle it. */
export interface WorkedQuery {
  title: string;
  sql: string;
}

export const WORKED_QUERIES: readonly WorkedQuery[] = [
  {
    title: 'Success rate by webhook and day',
    sql: `SELECT toDate(created_at) AS day, webhook_id, count() AS deliveries,
       round(100 * countIf(status = 'delivered') / count(), 2) AS delivered_percent
FROM deliveries
WHERE created_at >= now() - INTERVAL 7 DAY AND status NOT IN ('pending', 'cancelled')
GROUP BY day, webhook_id
ORDER BY day DESC, delivered_percent, webhook_id
LIMIT 1000`,
  },
  {
    title: 'Wait from publish to first attempt',
    sql: `SELECT toStartOfHour(created_at) AS hour,
       round(quantile(0.5)(dateDiff('millisecond', created_at, first_attempt_at) AS wait)) AS p50_ms,
       round(quantile(0.95)(wait)) AS p95_ms,
       round(quantile(0.99)(wait)) AS p99_ms
FROM deliveries
WHERE created_at >= now() - INTERVAL 1 DAY AND first_attempt_at IS NOT NULL
GROUP BY hour
ORDER BY hour DESC`,
  },
  {
    title: 'Latency percentiles of the slowest receivers',
    sql: `SELECT webhook_id, count() AS attempts,
       round(quantile(0.5)(duration_ms)) AS p50_ms,
       round(quantile(0.95)(duration_ms)) AS p95_ms,
       round(quantile(0.99)(duration_ms)) AS p99_ms
FROM attempts
WHERE at >= now() - INTERVAL 1 DAY
GROUP BY webhook_id
ORDER BY p99_ms DESC
LIMIT 20`,
  },
  {
    title: 'Which attempt succeeds',
    sql: `SELECT number AS attempt, count() AS deliveries
FROM attempts
WHERE at >= now() - INTERVAL 7 DAY AND code IS NULL AND replay_id IS NULL
GROUP BY attempt
ORDER BY attempt`,
  },
  {
    title: 'Top failure reasons',
    sql: `SELECT code, reason, count() AS attempts, uniqExact(webhook_id) AS webhooks
FROM attempts
WHERE at >= now() - INTERVAL 7 DAY AND code IS NOT NULL
GROUP BY code, reason
ORDER BY attempts DESC
LIMIT 20`,
  },
  {
    title: 'Event types that reach no webhook',
    sql: `SELECT tenant, event, count() AS events, max(created_at) AS last_seen
FROM events
WHERE created_at >= now() - INTERVAL 7 DAY AND state = 'unmatched'
GROUP BY tenant, event
ORDER BY events DESC
LIMIT 20`,
  },
];
