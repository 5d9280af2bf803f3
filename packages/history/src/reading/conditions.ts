import type { Scope } from '@hookline/core';
import { all, type Sql, sql, trusted } from '../clickhouse/sql.ts';
import type { Reader } from './reader.ts';

/** 2100-01-01, well inside what ClickHouse's dates hold. */
const LATEST_MS = 4_102_444_800_000;

export const instant = (ms: number): Sql =>
  sql`fromUnixTimestamp64Milli(${Math.ceil(Math.min(Math.max(ms, 0), LATEST_MS))}, 'UTC')`;

/** For `IN`. Given an array that a function has made, ClickHouse would search all of it for each row. */
const setOf = <Item extends string | number>(values: readonly Item[], member: (value: Sql) => Sql): Sql =>
  sql`(SELECT ${member(sql`arrayJoin(${[...new Set(values)] as string[] | number[]})`)})`;

export const keyOf = (hex: string | Sql): Sql => sql`toFixedString(unhex(${hex}), 12)`;
export const tagOf = (hex: string | Sql): Sql => sql`toFixedString(unhex(${hex}), 6)`;
export const keysOf = (hexes: readonly string[]): Sql => setOf(hexes, keyOf);
export const tagsOf = (hexes: readonly string[]): Sql => setOf(hexes, tagOf);

export const DELIVERY_ID = trusted("concat('dlv_', lower(hex(key)), lower(hex(tag)))");

export function during(
  { rowsAfter }: Reader,
  { from, to }: Pick<Scope, 'from' | 'to'>,
  column = trusted('created_at'),
): Sql {
  return all(
    sql`${column} >= ${instant(Math.max(from ?? 0, rowsAfter + 1))}`,
    to !== undefined && sql`${column} < ${instant(to)}`,
  );
}

/** As core's `matchesPattern`. */
export function matching(column: Sql, pattern: string | undefined): Sql | undefined {
  if (pattern === undefined || pattern === '*') return undefined;
  return pattern.endsWith('.*') ? sql`startsWith(${column}, ${pattern.slice(0, -1)})` : sql`${column} = ${pattern}`;
}

export const equal = (column: Sql, value: string | undefined): Sql | undefined =>
  value === undefined ? undefined : sql`${column} = ${value}`;

/** For any table of events or deliveries. */
export const ofEvents = (reader: Reader, scope: Scope): Sql =>
  all(during(reader, scope), equal(sql`tenant`, scope.tenant), matching(sql`event`, scope.event));

/** Every time at which one of these events was seen. With it, a lookup reads one granule of a table for each. */
export async function timesOf({ db }: Reader, events: { keys: readonly string[] } | { id: string }): Promise<number[]> {
  const hashes =
    'id' in events
      ? sql`kind = 'id' AND hash = cityHash64(${events.id})`
      : sql`kind = 'key' AND hash IN ${setOf(events.keys, (hex) => sql`cityHash64(${keyOf(hex)})`)}`;
  const rows = await db.rows<{ ms: number }>(
    'lookup',
    // A first position is the earliest of its event's times, so the cut keeps it however often the event was repeated.
    sql`SELECT DISTINCT toUnixTimestamp64Milli(created_at) AS ms FROM event_index WHERE ${hashes} ORDER BY ms LIMIT 6000`,
  );
  return rows.map(({ ms }) => ms);
}

export const atTimes = (times: readonly number[]): Sql =>
  times.length === 0 ? sql`0` : sql`created_at IN ${setOf(times, (ms) => sql`fromUnixTimestamp64Milli(${ms}, 'UTC')`)}`;
