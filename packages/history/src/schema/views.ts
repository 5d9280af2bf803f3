import type { Retention } from '../port.ts';

export const PUBLIC_VIEWS = ['deliveries', 'attempts', 'events', 'audit'] as const;

const text = (column: string) => `nullIf(toString(${column}), '')`;
/** Inside a view an alias hides the column of that name, so each reads its table as `t`. */
const deliveryId = `concat('dlv_', lower(hex(t.key)), lower(hex(t.tag)))`;

/** What analysts see. Columns are only ever added. */
export function viewStatements({ bodiesMs, rowsMs }: Retention): string[] {
  const within = (column: string, ms: number) => `${column} > subtractMilliseconds(now64(3, 'UTC'), ${ms})`;
  const views: Record<(typeof PUBLIC_VIEWS)[number], string> = {
    deliveries: `SELECT ${deliveryId} AS id, CAST(t.tenant AS LowCardinality(String)) AS tenant,
        CAST(t.webhook_id AS LowCardinality(String)) AS webhook_id, CAST(t.event_id AS String) AS event_id,
        lower(hex(t.key)) AS event_key, CAST(t.event AS LowCardinality(String)) AS event,
        toString(t.status) AS status, ${text('t.code')} AS code, ${text('t.attempt_code')} AS last_attempt_code,
        toUInt32(length(t.attempts)) AS attempt_count, t.created_at AS created_at,
        CAST(t.first_attempt_at AS Nullable(DateTime64(3, 'UTC'))) AS first_attempt_at,
        CAST(t.delivered_at AS Nullable(DateTime64(3, 'UTC'))) AS delivered_at
      FROM delivery_states AS t FINAL WHERE t.status != 'moved' AND ${within('t.created_at', rowsMs)}`,
    attempts: `SELECT t.attempt_id AS id, ${deliveryId} AS delivery_id, t.tenant AS tenant, t.webhook_id AS webhook_id,
        t.event_id AS event_id, t.event AS event, t.attempt_number AS number, t.attempt_at AS at, t.duration_ms AS duration_ms,
        ${text('t.attempt_code')} AS code, nullIf(t.attempt_reason, '') AS reason, nullIf(t.replay_id, '') AS replay_id,
        t.url AS url, nullIf(t.response_status, 0) AS response_status,
        if(t.response_status != 0 AND t.exchange != '' AND ${within('t.at', bodiesMs)}, JSONExtractString(t.exchange, 3), NULL) AS response_body,
        t.created_at AS created_at
      FROM delivery_log AS t FINAL WHERE t.attempt_id != '' AND t.moved = 0 AND ${within('t.created_at', rowsMs)}`,
    events: `SELECT t.id AS id, lower(hex(t.key)) AS key, t.tenant AS tenant, t.event AS event, toString(t.state) AS state,
        t.created_at AS created_at, t.bytes AS bytes,
        if((t.body != '' OR t.bytes = 0) AND ${within('t.published_at', bodiesMs)}, t.body, NULL) AS body,
        nullIf(t.invalid_reason, '') AS invalid_reason
      FROM event_log AS t FINAL WHERE t.moved = 0 AND ${within('t.created_at', rowsMs)}`,
    audit: `SELECT id, at, key_id, action, subject, tenant, detail FROM audit_log FINAL WHERE ${within('at', rowsMs)}`,
  };
  return Object.entries(views).map(([name, select]) => `CREATE OR REPLACE VIEW ${name} AS ${select}`);
}
