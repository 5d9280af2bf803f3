import { HooklineError, type Logger, messageOf } from '@hookline/core';
import type { ClickHouse } from '../clickhouse/engine.ts';
import { sql, trusted } from '../clickhouse/sql.ts';
import type { Retention } from '../port.ts';
import { readNotes, writeNotes } from './notes.ts';
import { bounded, DEFAULT_HISTORY_RETENTION, retentionStatements } from './retention.ts';
import { MIGRATIONS, NOTES, TUNINGS } from './tables.ts';
import { viewStatements } from './views.ts';

export interface Store {
  id: string;
  retention: Retention;
}

/** Brings the tables to this release's version and to the retention. Several processes may do so at once. */
export async function migrate(db: ClickHouse, wanted: Retention | undefined, logger?: Logger): Promise<Store> {
  const apply = async (statements: readonly string[]) => {
    for (const statement of statements) await db.run('upkeep', trusted(statement));
  };
  // On the lookup lane, whose short deadline notices a server that takes connections and never answers.
  await db.run('lookup', trusted(NOTES));
  const { version = 0, tunings = 0, bodiesMs, rowsMs } = await readNotes(db);
  if (version > MIGRATIONS.length) {
    throw new HooklineError(
      'HISTORY_NEWER',
      `the history tables have version ${version} and this release reads ${MIGRATIONS.length}: upgrade Hookline; nothing was changed`,
    );
  }
  await apply(MIGRATIONS.slice(version).flat());
  if (tunings < TUNINGS.length) {
    await apply(TUNINGS.slice(tunings))
      .then(() => writeNotes(db, { tunings: TUNINGS.length }))
      .catch((error) =>
        logger?.warn({}, `history works, but reads faster once its tables can be tuned: ${messageOf(error)}`),
      );
  }

  const stored = bodiesMs === undefined || rowsMs === undefined ? undefined : { bodiesMs, rowsMs };
  const retention = bounded(wanted ?? stored ?? DEFAULT_HISTORY_RETENTION);
  if (version < MIGRATIONS.length || retention.bodiesMs !== bodiesMs || retention.rowsMs !== rowsMs) {
    await apply([...retentionStatements(retention), ...viewStatements(retention)]);
    await writeNotes(db, { version: MIGRATIONS.length, ...retention });
  }

  // Of several processes only one creates the table, so they all agree on its UUID.
  const { id } = await db.row<{ id: string }>(
    'lookup',
    sql`SELECT left(replaceAll(toString(uuid), '-', ''), 12) AS id FROM system.tables
        WHERE database = currentDatabase() AND name = 'hookline_notes'`,
  );
  return { id, retention };
}
