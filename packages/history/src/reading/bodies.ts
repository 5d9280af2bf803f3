import type { Lane } from '../clickhouse/lanes.ts';
import { parameterSized, type Sql, sql } from '../clickhouse/sql.ts';
import { atTimes, instant, keysOf, timesOf } from './conditions.ts';
import type { Reader } from './reader.ts';

/** Where an event is expected. */
export interface Place {
  key: string;
  createdAt: number;
}

/** By key, where each event's bytes are and how many. An event whose body has expired is absent. */
export function sizesOf(
  reader: Reader,
  lane: Lane,
  places: readonly Place[],
): Promise<Map<string, Place & { bytes: number }>> {
  return locate(reader, lane, places, sql`bytes`, sql`1`);
}

/** By key. An event whose body has expired is absent. */
export async function bodiesOf(reader: Reader, lane: Lane, places: readonly Place[]): Promise<Map<string, Buffer>> {
  const rows = await locate<{ base64: string }>(
    reader,
    lane,
    places,
    sql`base64Encode(body) AS base64`,
    sql`length(body) = bytes`,
  );
  return new Map([...rows].map(([key, { base64 }]) => [key, Buffer.from(base64, 'base64')]));
}

/** An event is where its delivery is, unless it was published before that webhook matched it. The index then knows. */
async function locate<Row>(reader: Reader, lane: Lane, places: readonly Place[], columns: Sql, sound: Sql) {
  const found = new Map<string, Place & Row>();
  const read = async (keys: string[], times: number[]) => {
    const rows = await reader.db.rows<Row & { hex: string; createdAt: number }>(
      lane,
      sql`SELECT lower(hex(key)) AS hex, toUnixTimestamp64Milli(created_at) AS createdAt, ${columns} FROM event_log
          PREWHERE ${atTimes(times)} AND key IN ${keysOf(keys)} AND published_at > ${instant(reader.bodiesAfter)} AND moved = 0
          WHERE ${sound} LIMIT 1 BY key`,
    );
    for (const row of rows) found.set(row.hex, { ...row, key: row.hex });
  };
  for (const some of parameterSized(places, ({ key }) => key.length + 3)) {
    await read(
      some.map(({ key }) => key),
      some.map(({ createdAt }) => createdAt),
    );
    const keys = some.flatMap(({ key }) => (found.has(key) ? [] : key));
    if (keys.length > 0) await read(keys, await timesOf(reader, { keys }));
  }
  return found;
}
