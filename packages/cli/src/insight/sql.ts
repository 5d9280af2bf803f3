import { stringify } from 'csv-stringify/sync';
import { connect } from '../client/connect.ts';
import { readText } from '../files/input.ts';
import { writeOutput } from '../files/output.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { counted, note, print, printJson, warn } from '../terminal/print.ts';
import { type Cell, layOut } from '../terminal/table.ts';

const FORMATS = ['table', 'csv', 'ndjson', 'json'];

const cellOf = (value: unknown): Cell =>
  typeof value === 'number' || typeof value === 'string' ? value : value === null ? 'NULL' : JSON.stringify(value);

export async function sql(options: CommonOptions & { format?: string }, given: string): Promise<void> {
  const format = options.format?.toLowerCase() ?? (options.json ? 'json' : 'table');
  if (!FORMATS.includes(format)) throw new Failure(`--format must be one of ${FORMATS.join(', ')}`);
  const query = given === '-' ? await readText('-') : given;
  const result = await connect(options).call('runSql', { body: { query } });
  const names = result.columns.map(({ name }) => name);
  const rows = result.data.map((row) => names.map((name) => row[name]));

  if (format === 'json') printJson(result);
  else if (format === 'ndjson') await writeOutput(result.data.map((row) => `${JSON.stringify(row)}\n`));
  else if (format === 'csv')
    await writeOutput([stringify([names, ...rows], { escape_formulas: true, cast: { boolean: String } })]);
  else {
    print(
      layOut(
        names,
        rows.map((row) => row.map(cellOf)),
      ).join('\n'),
    );
    note(`${counted(rows.length, 'row')} in ${Math.round(result.elapsedMs)} ms. Times are in UTC.`);
  }
  if (result.truncated)
    warn(`These are only the first ${counted(rows.length, 'row')}: narrow the query, or use deliveries export.`);
}
