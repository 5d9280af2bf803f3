import { DAY, SECOND } from '@hookline/core';
import type { Retention } from '../port.ts';

export const DEFAULT_HISTORY_RETENTION: Retention = { bodiesMs: 30 * DAY, rowsMs: 396 * DAY };

/** A TTL is a 32-bit time, which wraps in 2106 and would then delete at once. */
const LONGEST_MS = 50 * 365 * DAY;

export function bounded({ bodiesMs, rowsMs }: Retention): Retention {
  const rows = Math.round(Math.min(rowsMs, LONGEST_MS));
  return { bodiesMs: Math.round(Math.min(bodiesMs, rows)), rowsMs: rows };
}

/**
 * Readers hide what has expired to the millisecond. The disk is freed a day at a time, so that ClickHouse can drop a
 * whole partition, or a whole column of one.
 */
export function retentionStatements({ bodiesMs, rowsMs }: Retention): string[] {
  const after = (column: string, ms: number) =>
    `toStartOfDay(${column}) + INTERVAL ${Math.ceil((DAY + ms) / SECOND)} SECOND`;
  const rows = `MODIFY TTL ${after('created_at', rowsMs)}`;
  return [
    `ALTER TABLE event_log MODIFY COLUMN body String TTL ${after('published_at', bodiesMs)}, ${rows}`,
    `ALTER TABLE delivery_log MODIFY COLUMN exchange String TTL ${after('at', bodiesMs)}, ${rows}`,
    `ALTER TABLE delivery_states ${rows}`,
    `ALTER TABLE event_index MODIFY TTL toStartOfMonth(created_at) + INTERVAL ${Math.ceil(rowsMs / DAY) + 31} DAY`,
    `ALTER TABLE audit_log MODIFY TTL ${after('at', rowsMs)}`,
  ];
}
