import { parseDeliveryId } from '@hookline/core';
import type { Lane } from '../clickhouse/lanes.ts';
import { all, type Sql, sql, trusted } from '../clickhouse/sql.ts';
import { atTimes, DELIVERY_ID, instant, keyOf, tagOf } from './conditions.ts';
import { type Position, positionOf } from './cursor.ts';
import type { Selection } from './delivery-selection.ts';
import { type Merged, mergedDeliveries } from './merged-deliveries.ts';
import type { Reader } from './reader.ts';

/** The most candidates that one step merges, which bounds its memory. */
const LONGEST_STRIDE = 50_000;
/** So many candidates' times are handed from the first query of a step to the second, which then need not find them. */
const LISTED_TIMES = 3000;

export interface Walk {
  order: 'ASC' | 'DESC';
  cursor: string | undefined;
  /** The most rows that one step gives. */
  rows: number;
  lane: Lane;
}

/**
 * The matches in order, a step at a time. A step finds how far the next so many candidates reach and merges just those;
 * when too few of them match, the next one strides further.
 */
export async function* walkDeliveries({ db }: Reader, selection: Selection, walk: Walk): AsyncGenerator<Merged[]> {
  const { fixed, candidate } = selection;
  const [table, order] = [trusted(selection.table), trusted(walk.order)];
  const [onwards, back] = walk.order === 'ASC' ? (['>', '<'] as const) : (['<', '>'] as const);
  const inOrder = sql`ORDER BY created_at ${order}, key ${order}, tag ${order}`;
  let after = positionOf(walk.cursor, /^dlv_[0-9a-f]{36}$/);

  const picksFromLog = candidate !== undefined && selection.table === 'delivery_log';
  // A delivery has several rows in the log, and many that once had a status have it no more.
  for (let stride = Math.max(3 * walk.rows, picksFromLog ? LISTED_TIMES : 0); ; ) {
    const ahead = after && beside(after, onwards, '');
    const reach = await db.row<Position & { candidates: number; times: number[] }>(
      walk.lane,
      sql`WITH ${trusted(walk.order === 'ASC' ? 'max' : 'min')}((created_at, ${DELIVERY_ID})) AS edge
          SELECT count() AS candidates, toUnixTimestamp64Milli(edge.1) AS at, edge.2 AS id,
            groupArray(${trusted(String(LISTED_TIMES))})(toUnixTimestamp64Milli(created_at)) AS times
          FROM (SELECT created_at, key, tag FROM ${table} WHERE ${all(fixed, candidate, ahead)} ${inOrder} LIMIT ${stride})`,
    );
    if (reach.candidates === 0) return;

    const stretch = all(ahead, beside(reach, back, '='));
    const among =
      picksFromLog && reach.candidates <= LISTED_TIMES
        ? atTimes(reach.times)
        : (candidate !== undefined || selection.table === 'delivery_states') &&
          sql`(tag, created_at, key) IN (SELECT tag, created_at, key FROM ${table} WHERE ${all(fixed, candidate, stretch)})`;
    const rows = await db.rows<Merged>(
      walk.lane,
      sql`${mergedDeliveries(selection, all(stretch, among))} ${inOrder} LIMIT ${walk.rows}`,
    );
    if (rows.length > 0) yield rows;

    const last = rows[walk.rows - 1];
    if (last === undefined && reach.candidates < stride) return;
    after = last === undefined ? reach : { at: last.createdAt, id: last.id };
    if (last === undefined) stride = Math.min(LONGEST_STRIDE, stride * (rows.length < walk.rows / 8 ? 64 : 4));
  }
}

/** The time stands alone as well, since an index does not see into a tuple. */
function beside({ at, id }: Position, side: '<' | '>', orAt: '=' | ''): Sql {
  const { eventKey = '', webhookTag = '' } = parseDeliveryId(id) ?? {};
  return sql`created_at ${trusted(side)}= ${instant(at)}
    AND (created_at, key, tag) ${trusted(side + orAt)} (${instant(at)}, ${keyOf(eventKey)}, ${tagOf(webhookTag)})`;
}
