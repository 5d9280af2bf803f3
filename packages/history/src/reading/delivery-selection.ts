import { parseDeliveryId, webhookTagOf } from '@hookline/core';
import { all, any, type Sql, sql } from '../clickhouse/sql.ts';
import type { DeliveryFilter } from '../port.ts';
import { atTimes, DELIVERY_ID, instant, keysOf, ofEvents, tagOf, tagsOf, timesOf } from './conditions.ts';
import type { Reader } from './reader.ts';

/** A filter as SQL. Unmerged rows cannot decide a delivery's status, but they can say cheaply which are worth merging. */
export interface Selection {
  /** Where candidates are found by index: the log is sorted by webhook, and the states by time. */
  table: 'delivery_log' | 'delivery_states';
  /** On either table: the conditions that hold for all of a delivery's rows or for none. */
  fixed: Sql;
  /** On `table`: true for at least one row of each match. `undefined` when `fixed` says it all. */
  candidate: Sql | undefined;
  /** On the columns of `mergedDeliveries`. */
  exact: Sql;
  /** The same on a merged row of the states that has not changed since `asOf`. */
  exactState: Sql;
  asOf: number | undefined;
}

export async function selectDeliveries(reader: Reader, filter: DeliveryFilter, asOf?: number): Promise<Selection> {
  const { webhook, eventId, status, code, ids } = filter;
  const fixed = all(
    ofEvents(reader, filter),
    asOf !== undefined && sql`created_at <= ${instant(asOf)}`,
    webhook !== undefined && sql`tag = ${tagOf(webhookTagOf(webhook))} AND webhook_id = ${webhook}`,
    eventId !== undefined && all(atTimes(await timesOf(reader, { id: eventId })), sql`event_id = ${eventId}`),
    ids !== undefined && (await withIds(reader, ids)),
  );
  const statuses = status?.length ? status : undefined;
  const hasStatus = statuses && sql`status IN ${statuses}`;
  const hasCode = code && sql`(code = ${code} OR attempt_code = ${code})`;
  // A status and a code may come from different rows of one delivery, so only one of them can narrow the candidates.
  const clue = hasCode ?? hasStatus;
  return {
    table: webhook === undefined && ids === undefined ? 'delivery_states' : 'delivery_log',
    fixed,
    candidate: clue && any(clue, asOf !== undefined && sql`at > ${instant(asOf)}`),
    exact: all(
      sql`mergedStatus != 'moved'`,
      statuses && sql`mergedStatus IN ${statuses}`,
      code && sql`(mergedCode = ${code} OR lastAttemptCode = ${code})`,
    ),
    exactState: all(sql`status != 'moved'`, hasStatus, hasCode),
    asOf,
  };
}

async function withIds(reader: Reader, ids: readonly string[]): Promise<Sql> {
  const parts = ids.flatMap((id) => parseDeliveryId(id) ?? []);
  const keys = parts.map(({ eventKey }) => eventKey);
  if (keys.length === 0) return sql`0`;
  return all(
    sql`tag IN ${tagsOf(parts.map(({ webhookTag }) => webhookTag))}`,
    atTimes(await timesOf(reader, { keys })),
    sql`key IN ${keysOf(keys)} AND ${DELIVERY_ID} IN ${ids}`,
  );
}
