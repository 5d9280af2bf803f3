import type { AttemptCode, Code, DeliveryStatus } from '@hookline/core';
import { all, type Sql, sql } from '../clickhouse/sql.ts';
import type { DeliveryRow } from '../port.ts';
import { DELIVERY_ID, instant } from './conditions.ts';
import type { Selection } from './delivery-selection.ts';

export interface Merged {
  id: string;
  createdAt: number;
  names: [tenant: string, webhookId: string, eventId: string, event: string];
  mergedStatus: DeliveryStatus;
  mergedCode: Code | '';
  mergedReason: string;
  nextAttemptAt: number;
  lastAttemptCode: AttemptCode | '';
  lastResponseStatus: number;
  attemptCount: number;
  /** The first attempt, the last attempt, the first 2xx, and the latest 2xx even after `asOf`. 0 stands for none. */
  times: [number, number, number, number];
}

/** One `Merged` for each match among the rows of the log that `within` picks, from the facts up to `asOf`. */
export function mergedDeliveries({ fixed, exact, asOf }: Selection, within: Sql): Sql {
  return sql`
    WITH ${asOf === undefined ? sql`1` : sql`(at <= ${instant(asOf)} OR moved = 1)`} AS seen,
      attempt_id != '' AND seen AS tried,
      toUnixTimestamp64Milli(attempt_at) * 16 + toInt8(attempt_code) AS recency
    SELECT ${DELIVERY_ID} AS id, toUnixTimestamp64Milli(created_at) AS createdAt,
      [any(tenant), any(webhook_id), any(event_id), any(event)] AS names,
      if(maxIf(moved, seen) = 1, 'moved', toString(argMaxIf(status, rank, seen))) AS mergedStatus,
      toString(argMaxIf(code, rank, seen)) AS mergedCode,
      if(argMaxIf(reason, rank, seen) AS own != '', own, argMaxIf(attempt_reason, recency, tried)) AS mergedReason,
      toUnixTimestamp64Milli(argMaxIf(next_attempt_at, rank, seen)) AS nextAttemptAt,
      toString(argMaxIf(attempt_code, recency, tried)) AS lastAttemptCode,
      argMaxIf(response_status, recency, tried) AS lastResponseStatus,
      uniqExactIf(cityHash64(attempt_id), tried) AS attemptCount,
      arrayMap(time -> toUnixTimestamp64Milli(time), [minIf(attempt_at, tried), maxIf(attempt_at, tried),
        minIf(at, status = 'delivered' AND seen), maxIf(at, status = 'delivered')]) AS times
    FROM delivery_log WHERE ${all(fixed, within)}
    GROUP BY created_at, key, tag HAVING ${exact}`;
}

export function rowOf(merged: Merged): DeliveryRow {
  const [tenant, webhookId, eventId, event] = merged.names;
  const [firstAttemptAt, lastAttemptAt, deliveredAt] = merged.times;
  const status = merged.mergedStatus;
  return {
    id: merged.id,
    webhookId,
    tenant,
    eventId,
    event,
    createdAt: merged.createdAt,
    status,
    code: merged.mergedCode || null,
    lastAttemptCode: merged.lastAttemptCode || null,
    lastResponseStatus: merged.lastResponseStatus || null,
    reason: (status !== 'delivered' && merged.mergedReason) || null,
    attemptCount: merged.attemptCount,
    nextAttemptAt: (status === 'retrying' && merged.nextAttemptAt) || null,
    firstAttemptAt: firstAttemptAt || null,
    lastAttemptAt: lastAttemptAt || null,
    deliveredAt: deliveredAt || null,
  };
}
