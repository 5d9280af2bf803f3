import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EngineProcess } from '../clickhouse/embedded/engine-process.ts';
import { ClickHouse, refusal } from '../clickhouse/engine.ts';
import { sql, trusted } from '../clickhouse/sql.ts';
import { migrate } from './migrate.ts';
import { readNotes, writeNotes } from './notes.ts';
import { MIGRATIONS, NOTES } from './tables.ts';

test('tables of the first release open without the right to tune them, are tuned with it, and keep their version', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'hookline-test-'));
  const engine = new EngineProcess(dir);
  const db = new ClickHouse(engine);
  const definition = async () => (await db.row('lookup', sql`SHOW CREATE TABLE delivery_log`)).statement;
  try {
    for (const statement of [NOTES, ...MIGRATIONS[0]]) await db.run('upkeep', trusted(statement));
    await writeNotes(db, { version: 1 });
    expect(await definition()).not.toContain('min_compress_block_size');
    const [run, warn] = [engine.run.bind(engine), jest.fn()];
    const denied = refusal('upkeep', 'ACCESS_DENIED', 'Not enough privileges');
    const limited = jest
      .spyOn(engine, 'run')
      .mockImplementation((lane, statement) =>
        statement.text.includes('MODIFY SETTING') ? Promise.reject(denied) : run(lane, statement),
      );
    await migrate(db, undefined, { warn });
    expect(warn.mock.calls).toEqual([[{}, expect.stringContaining('Not enough privileges')]]);

    limited.mockRestore();
    await migrate(db, undefined);
    expect(await definition()).toContain('min_compress_block_size = 4096');
    expect(await readNotes(db)).toMatchObject({ version: 1, tunings: 1 });
  } finally {
    await engine.close();
    rmSync(dir, { recursive: true });
  }
}, 30_000);
