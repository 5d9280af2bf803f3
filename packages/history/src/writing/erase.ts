import type { ClickHouse } from '../clickhouse/engine.ts';
import { all, parameterSized, sql, trusted } from '../clickhouse/sql.ts';
import type { Erasure } from '../port.ts';
import { equal, instant } from '../reading/conditions.ts';

/** The states go first, since lists start from them. The index holds only hashes and times, and expires by itself. */
const TABLES = [
  { name: 'delivery_states', id: 'event_id', counts: 'deliveries', each: "status != 'moved'" },
  { name: 'delivery_log', id: 'event_id', counts: undefined, each: '1' },
  { name: 'event_log', id: 'id', counts: 'events', each: 'moved = 0' },
] as const;

/** Rewrites the parts that hold the rows, so that they are gone from the disk and not merely hidden. */
export async function erase(
  db: ClickHouse,
  { tenant, eventIds, upTo }: Erasure,
): Promise<{ events: number; deliveries: number }> {
  if (tenant === undefined && eventIds === undefined) throw new Error('an erasure names a tenant or events');
  const erased = { events: 0, deliveries: 0 };
  for (const ids of eventIds ? parameterSized(eventIds, (id) => 2 * id.length + 3) : [undefined]) {
    for (const { name, id, counts, each } of TABLES) {
      const table = trusted(name);
      const where = all(
        sql`created_at <= ${instant(upTo)}`,
        equal(sql`tenant`, tenant),
        ids && sql`${trusted(id)} IN ${ids}`,
      );
      const { rows, things } = await db.row<{ rows: number; things: number }>(
        'upkeep',
        sql`SELECT count() AS rows, countIf(${trusted(each)}) AS things FROM ${table} ${trusted(counts ? 'FINAL' : '')} WHERE ${where}`,
      );
      if (rows > 0) await db.run('upkeep', sql`ALTER TABLE ${table} DELETE WHERE ${where} SETTINGS mutations_sync = 2`);
      if (counts) erased[counts] += things;
    }
  }
  return erased;
}
