import { all, type Sql, sql } from '../clickhouse/sql.ts';
import type { EventDetail, EventFilter, EventRow, EventState, Page, PageRequest } from '../port.ts';
import { bodiesOf } from './bodies.ts';
import { atTimes, equal, instant, keyOf, keysOf, ofEvents, timesOf } from './conditions.ts';
import { type Position, pageOf, positionOf } from './cursor.ts';
import { selectDeliveries } from './delivery-selection.ts';
import { type Merged, mergedDeliveries, rowOf } from './merged-deliveries.ts';
import type { Reader } from './reader.ts';

const MOST_VERSIONS = 20;
const MOST_DELIVERIES = 1000;
const LONGEST_STRIDE = 3000;
const NEWEST_FIRST = sql`ORDER BY created_at DESC, key DESC`;

/** Finds candidates among unmerged rows, which the index gives newest first, and then merges just those. */
export async function eventPage(
  reader: Reader,
  filter: EventFilter,
  { limit, cursor }: PageRequest,
): Promise<Page<EventRow>> {
  const { state, q } = filter;
  const candidate = all(
    ofEvents(reader, filter),
    equal(sql`state`, state),
    !!q && sql`published_at > ${instant(reader.bodiesAfter)} AND ${containing(q)}`,
  );
  const rows: EventRow[] = [];
  let after = positionOf(cursor, /^[0-9a-f]{24}$/);
  for (let stride = limit + 10; rows.length <= limit; stride = Math.min(8 * stride, LONGEST_STRIDE)) {
    const ahead =
      after &&
      sql`created_at <= ${instant(after.at)} AND (created_at, key) < (${instant(after.at)}, ${keyOf(after.id)})`;
    const found = await reader.db.rows<{ at: number; hex: string }>(
      q ? 'bulk' : 'lookup',
      sql`SELECT toUnixTimestamp64Milli(created_at) AS at, lower(hex(key)) AS hex FROM event_log
          WHERE ${all(candidate, ahead, sql`moved = 0`)} ${NEWEST_FIRST} LIMIT ${stride}`,
    );
    const last = found.at(-1);
    if (last === undefined) break;
    const positions = new Set(found.map(({ at, hex }) => `${at}${hex}`));
    const merged = await mergedEvents(
      reader,
      all(atTimes(found.map(({ at }) => at)), sql`key IN ${keysOf(found.map(({ hex }) => hex))}`),
      stride * 2,
    );
    rows.push(
      ...merged.filter((row) => positions.has(`${row.createdAt}${row.key}`) && (state ?? row.state) === row.state),
    );
    if (found.length < stride) break;
    after = { at: last.at, id: last.hex };
  }
  const page = pageOf(rows, limit, ({ createdAt, key }): Position => ({ at: createdAt, id: key }));
  return { ...page, data: await withDeliveryCounts(reader, page.data) };
}

/** The search for ASCII is several times as fast, and finds the same. */
const containing = (text: string) =>
  /^\p{ASCII}*$/u.test(text)
    ? sql`positionCaseInsensitive(body, ${text}) > 0`
    : sql`positionCaseInsensitiveUTF8(body, ${text}) > 0`;

export async function eventDetails(reader: Reader, id: string, tenant: string | undefined): Promise<EventDetail[]> {
  const times = atTimes(await timesOf(reader, { id }));
  const events = await mergedEvents(reader, all(times, sql`id = ${id}`, ofEvents(reader, { tenant })), MOST_VERSIONS);
  if (events.length === 0) return [];
  const selection = await selectDeliveries(reader, { tenant });
  const ours = all(times, sql`key IN ${keysOf(events.map(({ key }) => key))}`);
  const [bodies, merged] = await Promise.all([
    bodiesOf(reader, 'lookup', events),
    reader.db.rows<Merged>(
      'lookup',
      sql`${mergedDeliveries(selection, all(ours, sql`(tag, created_at, key) IN (SELECT tag, created_at, key FROM delivery_states WHERE ${ours})`))}
          ORDER BY created_at DESC, tag DESC LIMIT ${MOST_DELIVERIES} BY key`,
    ),
  ]);
  const details = events.map((event) => {
    const deliveries = merged.filter((delivery) => delivery.id.startsWith(`dlv_${event.key}`)).map(rowOf);
    return { ...event, deliveryCount: deliveries.length, body: bodies.get(event.key) ?? null, deliveries };
  });
  return merged.length < MOST_DELIVERIES ? details : withDeliveryCounts(reader, details);
}

interface StoredEvent {
  hex: string;
  createdAt: number;
  best: [
    id: string,
    tenant: string,
    event: string,
    state: EventState,
    bytes: number,
    reason: string,
    topic: string,
    partition: number,
    offset: number,
  ];
}

async function mergedEvents({ db }: Reader, where: Sql, limit: number): Promise<EventRow[]> {
  const rows = await db.rows<StoredEvent>(
    'lookup',
    sql`SELECT lower(hex(key)) AS hex, toUnixTimestamp64Milli(created_at) AS createdAt,
          argMax((id, tenant, event, state, bytes, invalid_reason, origin_topic, origin_partition, origin_offset), version) AS best
        FROM event_log WHERE ${where} GROUP BY created_at, key HAVING max(moved) = 0 ${NEWEST_FIRST} LIMIT ${limit}`,
  );
  return rows.map(({ hex, createdAt, best: [id, tenant, event, state, bytes, reason, topic, partition, offset] }) => {
    const invalid = state === 'invalid' ? { reason, origin: { topic, partition, offset } } : null;
    return { key: hex, id, tenant, event, createdAt, state, bytes, deliveryCount: 0, invalid };
  });
}

async function withDeliveryCounts<Row extends EventRow>(reader: Reader, events: Row[]): Promise<Row[]> {
  const keys = events.flatMap(({ key, state }) => (state === 'routed' ? key : []));
  if (keys.length === 0) return events;
  const counts = await reader.db.rows<{ hex: string; deliveries: number }>(
    'lookup',
    sql`SELECT lower(hex(key)) AS hex, uniqExact(tag) AS deliveries FROM delivery_states
        WHERE ${atTimes(await timesOf(reader, { keys }))} AND key IN ${keysOf(keys)} GROUP BY key`,
  );
  const byKey = new Map(counts.map(({ hex, deliveries }) => [hex, deliveries]));
  return events.map((event) => ({ ...event, deliveryCount: byKey.get(event.key) ?? 0 }));
}
