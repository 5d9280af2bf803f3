import { HooklineError } from '@hookline/core';
import type { Answer, ClickHouse } from '../clickhouse/engine.ts';
import { ANALYST_LIMITS } from '../clickhouse/lanes.ts';
import { sql, trusted } from '../clickhouse/sql.ts';
import type { SqlResult } from '../port.ts';
import { type Catalogue, checkTree } from './guard.ts';

const LONGEST_QUERY_BYTES = 64 * 1024;

const CATALOGUE = sql`SELECT
  (SELECT groupArray(name) FROM system.databases) AS databases,
  (SELECT groupArray(name) FROM system.tables WHERE database = currentDatabase()) AS tables,
  (SELECT groupArray(lower(name)) FROM system.table_functions) AS tableFunctions,
  (SELECT groupArray((lower(f.name), if(f.alias_to = '', f.categories, target.categories)))
   FROM system.functions AS f LEFT JOIN system.functions AS target ON lower(f.alias_to) = lower(target.name)) AS functions`;

/**
 * Runs an analyst's query. ClickHouse parses it and prints it again as one statement; that text is what the guard
 * judges, by its tree, and what then runs, read-only and within the analyst lane's limits.
 */
export async function runAnalystQuery(db: ClickHouse, query: string): Promise<SqlResult> {
  if (Buffer.byteLength(query) > LONGEST_QUERY_BYTES) {
    throw new HooklineError('QUERY_LIMIT', `a query is at most ${LONGEST_QUERY_BYTES / 1024} KB`);
  }
  if (query.trim() === '') throw new HooklineError('SQL_REFUSED', 'the query is empty');
  const { statement } = await db
    .row<{ statement: string }>('parser', sql`SELECT formatQuerySingleLine(${query.trim()}) AS statement`)
    .catch(asSyntaxError);
  const catalogue = await db.row<Catalogue>('parser', CATALOGUE);
  checkTree(await treeOf(db, statement), catalogue);

  const text = await db.run('analyst', trusted(statement));
  const { meta, data, statistics } = JSON.parse(text) as Answer<Record<string, unknown>>;
  const rows = data.slice(0, ANALYST_LIMITS.rows);
  for (const { name } of meta.filter(({ type }) => /Int(64|128|256)/.test(type) && !type.includes('String'))) {
    for (const row of rows) row[name] = withSafeIntegers(row[name]);
  }
  return {
    columns: meta,
    data: rows,
    truncated: data.length > rows.length,
    elapsedMs: Math.round(statistics.elapsed * 1000),
    rowsRead: Number(statistics.rows_read),
  };
}

function asSyntaxError(error: HooklineError): never {
  throw error.code === 'SQL_FAILED'
    ? new HooklineError('SQL_FAILED', error.message.replace(/[:.]? (In scope|while executing) .*$/is, ''))
    : error;
}

async function treeOf(db: ClickHouse, statement: string): Promise<string[]> {
  // A FORMAT, INTO OUTFILE or SETTINGS at the end would be taken as the EXPLAIN's own. In a subquery, which must be a
  // SELECT, the first two do not parse. The statement is known to be whole, so it cannot close the parenthesis.
  const rows = await db
    .rows<{ explain: string }>('analyst', trusted(`EXPLAIN AST SELECT * FROM (${statement})`))
    .catch((error: HooklineError) => {
      if (error.code !== 'SQL_FAILED') throw error;
      throw new HooklineError(
        'SQL_REFUSED',
        'only one SELECT can be run, without FORMAT, INTO OUTFILE, SETTINGS or parameters',
      );
    });
  return rows.map(({ explain }) => explain);
}

/** ClickHouse quotes every wide integer, so that none loses a digit. Most fit a number. */
function withSafeIntegers(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSafeIntegers);
  return typeof value === 'string' && /^-?\d+$/.test(value) && Number.isSafeInteger(Number(value))
    ? Number(value)
    : value;
}
