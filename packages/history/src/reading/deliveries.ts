import { type AttemptCode, type DeliveryRef, parseDeliveryId } from '@hookline/core';
import { all, parameterSized, sql, trusted } from '../clickhouse/sql.ts';
import type {
  AttemptRow,
  DeliveryCount,
  DeliveryDetail,
  DeliveryFilter,
  DeliveryRow,
  Page,
  PageRequest,
  ReplayOutcomes,
} from '../port.ts';
import { bodiesOf } from './bodies.ts';
import { DELIVERY_ID, instant, keyOf, tagOf } from './conditions.ts';
import { pageOf } from './cursor.ts';
import { selectDeliveries } from './delivery-selection.ts';
import { walkDeliveries } from './delivery-walk.ts';
import { type Merged, mergedDeliveries, rowOf } from './merged-deliveries.ts';
import type { Reader } from './reader.ts';

const MOST_ATTEMPTS = 1000;

export async function deliveryPage(
  reader: Reader,
  filter: DeliveryFilter,
  { limit, cursor }: PageRequest,
): Promise<Page<DeliveryRow>> {
  const selection = await selectDeliveries(reader, filter);
  const rows: DeliveryRow[] = [];
  for await (const step of walkDeliveries(reader, selection, {
    order: 'DESC',
    cursor,
    rows: limit + 1,
    lane: 'lookup',
  })) {
    rows.push(...step.map(rowOf));
    if (rows.length > limit) break;
  }
  return pageOf(rows, limit, ({ createdAt, id }) => ({ at: createdAt, id }));
}

export async function deliveryDetail(reader: Reader, id: string): Promise<DeliveryDetail | undefined> {
  const parts = parseDeliveryId(id);
  if (parts === undefined) return undefined;
  const selection = await selectDeliveries(reader, { ids: [id] });
  const [merged] = await reader.db.rows<Merged>(
    'lookup',
    sql`${mergedDeliveries(selection, sql`1`)} ORDER BY created_at LIMIT 1`,
  );
  if (merged === undefined) return undefined;
  const [attempts, bodies] = await Promise.all([
    reader.db.rows<StoredAttempt>(
      'lookup',
      sql`SELECT attempt_id, attempt_number, toUnixTimestamp64Milli(attempt_at) AS began, duration_ms, attempt_code, attempt_reason,
            replay_id, url, data_only, response_status, if(at > ${instant(reader.bodiesAfter)}, exchange, '') AS kept
          FROM delivery_log
          WHERE tag = ${tagOf(parts.webhookTag)} AND created_at = ${instant(merged.createdAt)} AND key = ${keyOf(parts.eventKey)} AND attempt_id != ''
          ORDER BY attempt_at DESC, attempt_number DESC, attempt_id DESC LIMIT 1 BY attempt_id LIMIT ${MOST_ATTEMPTS}`,
    ),
    bodiesOf(reader, 'lookup', [{ key: parts.eventKey, createdAt: merged.createdAt }]),
  ]);
  return { ...rowOf(merged), attempts: attempts.reverse().map(attemptOf), body: bodies.get(parts.eventKey) ?? null };
}

interface StoredAttempt {
  attempt_id: string;
  attempt_number: number;
  began: number;
  duration_ms: number;
  attempt_code: AttemptCode | '';
  attempt_reason: string;
  replay_id: string;
  url: string;
  data_only: number;
  response_status: number;
  kept: string;
}

function attemptOf(row: StoredAttempt): AttemptRow {
  const [headers, responseHeaders, body] = row.kept ? JSON.parse(row.kept) : [{}, {}, ''];
  return {
    id: row.attempt_id,
    number: row.attempt_number,
    at: row.began,
    durationMs: row.duration_ms,
    url: row.url,
    headers,
    ...(row.attempt_code && { code: row.attempt_code }),
    ...(row.attempt_reason && { reason: row.attempt_reason }),
    ...(row.replay_id && { replayId: row.replay_id }),
    ...(row.data_only === 1 && { dataOnly: true }),
    ...(row.response_status > 0 && { response: { status: row.response_status, headers: responseHeaders, body } }),
  };
}

export async function countDeliveries(reader: Reader, filter: DeliveryFilter, asOf?: number): Promise<DeliveryCount> {
  const selection = await selectDeliveries(reader, filter, asOf);
  const { table, fixed, candidate, exactState } = selection;
  const fromLog = (worthMerging = sql`1`) =>
    sql`SELECT fromUnixTimestamp64Milli(createdAt, 'UTC') AS created_at, toFixedString(unhex(substring(id, 5, 24)), 12) AS key
        FROM (${mergedDeliveries(selection, worthMerging)})`;
  const positions = (where = sql`1`) =>
    sql`(tag, created_at, key) IN (SELECT tag, created_at, key FROM ${trusted(table)} WHERE ${all(fixed, where)})`;
  const fromStates = (unchanged = sql`1`) =>
    sql`SELECT created_at, key FROM delivery_states FINAL WHERE ${all(fixed, exactState, unchanged)}`;

  let matches = fromStates();
  if (table === 'delivery_log') matches = fromLog(candidate && positions(candidate));
  // The states know only how things stand now. The few that have changed since are merged from the log.
  else if (asOf !== undefined)
    matches = sql`${fromStates(sql`at <= ${instant(asOf)}`)} UNION ALL ${fromLog(positions(sql`at > ${instant(asOf)}`))}`;

  const expiry = instant(reader.bodiesAfter);
  const publishedAgain = sql`SELECT key FROM event_log WHERE created_at <= ${expiry} AND published_at > ${expiry}`;
  return reader.db.row<DeliveryCount>(
    'bulk',
    sql`SELECT count() AS total, countIf(created_at <= ${expiry} AND key NOT IN (${publishedAgain})) AS expired FROM (${matches})`,
  );
}

export async function lastSuccesses(reader: Reader, deliveries: readonly DeliveryRef[]): Promise<Map<string, number>> {
  const successes = new Map<string, number>();
  for (const ids of parameterSized(
    deliveries.map(({ id }) => id),
    (id) => id.length + 3,
  )) {
    const { fixed } = await selectDeliveries(reader, { ids });
    const rows = await reader.db.rows<{ id: string; ms: number }>(
      'lookup',
      sql`SELECT ${DELIVERY_ID} AS id, toUnixTimestamp64Milli(max(at)) AS ms FROM delivery_log
          WHERE status = 'delivered' AND ${fixed} GROUP BY key, tag`,
    );
    for (const { id, ms } of rows) successes.set(id, ms);
  }
  return successes;
}

export async function replayOutcomes(
  { db }: Reader,
  replayIds: readonly string[],
): Promise<Map<string, ReplayOutcomes>> {
  const outcomes = new Map(
    replayIds.map((id) => [id, { retrying: 0, delivered: 0, undelivered: 0, gone: 0, cancelled: 0 }]),
  );
  if (outcomes.size === 0) return outcomes;
  const rows = await db.rows<{ replay_id: string; outcome: keyof ReplayOutcomes; deliveries: number }>(
    'bulk',
    sql`SELECT replay_id, outcome, count() AS deliveries FROM (
          SELECT replay_id, argMax(status, rank) AS outcome FROM delivery_log
          WHERE replay_id IN ${replayIds} AND moved = 0 GROUP BY replay_id, key, tag)
        GROUP BY replay_id, outcome`,
  );
  for (const { replay_id, outcome, deliveries } of rows)
    Object.assign(outcomes.get(replay_id) ?? {}, { [outcome]: deliveries });
  return outcomes;
}
