import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { ClickHouseError, ClickHouseLogLevel, type ClickHouseSettings, createClient } from '@clickhouse/client';
import { HooklineError, MINUTE, messageOf, SECOND } from '@hookline/core';
import { type Engine, refusal, resultTooLarge, unavailable } from './engine.ts';
import { ANALYST_LIMITS, LANES, type Lane } from './lanes.ts';
import type { Statement } from './sql.ts';

const REQUEST_TIMEOUT_MS = 30 * SECOND;
/** For migrations, erasures and the sweep for repeats, which grow with the history. */
const UPKEEP_TIMEOUT_MS = 60 * MINUTE;

/** A ClickHouse server, over HTTP. The database is created when it is missing. */
export function serverEngine(address: string): Engine {
  const url = new URL(address);
  const database =
    decodeURIComponent(url.pathname.replace(/^\/|\/$/g, '')) || url.searchParams.get('database') || 'hookline';
  const connect = (database: string | undefined, timeoutMs: number) =>
    createClient({
      url: url.origin,
      username: decodeURIComponent(url.username) || url.searchParams.get('user') || 'default',
      password: decodeURIComponent(url.password) || url.searchParams.get('password') || '',
      database,
      application: 'hookline',
      request_timeout: timeoutMs,
      log: { level: ClickHouseLogLevel.OFF },
    });
  const client = connect(database, REQUEST_TIMEOUT_MS);
  const patient = connect(database, UPKEEP_TIMEOUT_MS);
  const outside = connect(undefined, REQUEST_TIMEOUT_MS);

  // Waiting for the end of a query turns a late exception into an HTTP error, where it would be text in the result.
  const settingsOf = (lane: Lane) =>
    ({
      log_comment: `hookline ${lane}`,
      wait_end_of_query: 1,
      default_format: 'JSON',
      ...LANES[lane].settings,
    }) as object as ClickHouseSettings;

  async function run(lane: Lane, { text, params }: Statement): Promise<string> {
    const request = { query: text, query_params: params, clickhouse_settings: settingsOf(lane) };
    const { stream } = await (lane === 'upkeep' || lane === 'write' ? patient : client).exec(request);
    return String(await buffer(lane === 'analyst' ? capped(stream) : stream));
  }

  async function reported<T>(lane: Lane, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof HooklineError) throw error;
      if (error instanceof ClickHouseError) throw refusal(lane, error.type ?? '', error.message);
      throw unavailable(`${url.origin}: ${messageOf(error).slice(0, 200) || (error as NodeJS.ErrnoException).code}`);
    }
  }

  return {
    run: (lane, statement) =>
      reported(lane, () =>
        run(lane, statement).catch(async (error) => {
          if (lane === 'analyst' || (error as ClickHouseError).type !== 'UNKNOWN_DATABASE') throw error;
          await outside.command({
            query: 'CREATE DATABASE IF NOT EXISTS {database:Identifier}',
            query_params: { database },
          });
          return run(lane, statement);
        }),
      ),
    insert: (into, rows) =>
      reported('write', async () => {
        const { stream } = await client.exec({
          query: `INSERT INTO ${into} FORMAT RowBinary`,
          values: Readable.from([rows], { objectMode: false }),
          clickhouse_settings: settingsOf('write'),
        });
        await buffer(stream);
      }),
    close: async () => void (await Promise.all([client.close(), patient.close(), outside.close()])),
  };
}

async function* capped(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > ANALYST_LIMITS.resultBytes) throw resultTooLarge();
    yield chunk;
  }
}
