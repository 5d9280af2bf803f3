import type { ClickHouse } from '../clickhouse/engine.ts';
import type { Lane } from '../clickhouse/lanes.ts';
import { sql } from '../clickhouse/sql.ts';

/** What a store remembers about itself. */
export interface Notes {
  version: number;
  tunings: number;
  bodiesMs: number;
  rowsMs: number;
  wholeSince: number;
  /** Events indexed before this second have been checked for repeats. */
  sweptUpTo: number;
}

/** A retention is whatever was set last. Every other note only rises, whichever process writes last. */
export async function readNotes(db: ClickHouse, lane: Lane = 'lookup'): Promise<Partial<Notes>> {
  const rows = await db.rows<{ name: string; held: number }>(
    lane,
    sql`SELECT name, if(name IN ('bodiesMs', 'rowsMs'), argMax(value, noted_at), max(value)) AS held FROM hookline_notes GROUP BY name`,
  );
  return Object.fromEntries(rows.map(({ name, held }) => [name, held]));
}

export async function writeNotes(db: ClickHouse, notes: Partial<Notes>): Promise<void> {
  await db.run(
    'write',
    sql`INSERT INTO hookline_notes (name, value)
        SELECT name, value FROM system.one ARRAY JOIN ${Object.keys(notes)} AS name, ${Object.values(notes).map(Math.floor)} AS value`,
  );
}
