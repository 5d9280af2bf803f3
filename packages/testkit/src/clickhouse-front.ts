import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { EngineProcess } from '@hookline/history/clickhouse/embedded/engine-process';
import { LANES } from '@hookline/history/clickhouse/lanes';

/**
 * Enough of a ClickHouse server's HTTP interface for `@clickhouse/client`, on embedded ClickHouse and a loopback port.
 * It has one database whatever the request names, and runs a query with the settings of the lane that it names.
 */
export async function startClickHouseFront({ password = '', timeZone = 'UTC' } = {}) {
  const dir = await mkdtemp(join(tmpdir(), 'hookline-front-'));
  const engine = new EngineProcess(dir, { ...process.env, TZ: timeZone });
  await engine.run('lookup', { text: 'SELECT 1', params: {} });

  async function answer(request) {
    const { searchParams } = new URL(request.url, 'http://front');
    const body = await buffer(request);
    if (request.headers.authorization !== `Basic ${btoa(`default:${password}`)}`) {
      throw { type: 'AUTHENTICATION_FAILED', message: 'default: Authentication failed: password is incorrect' };
    }
    const into = /^INSERT INTO (.*) FORMAT RowBinary$/s.exec(searchParams.get('query') ?? '')?.[1];
    if (into !== undefined) return engine.insert(into, body);
    const lane = searchParams.get('log_comment')?.replace('hookline ', '') ?? '';
    // The client has written each parameter as ClickHouse reads it, which is also how SET takes one.
    const settings = [...searchParams]
      .filter(([name]) => name.startsWith('param_'))
      .map(([name, value]) => `SET ${name} = '${value.replace(/[\\']/g, '\\$&')}';`);
    return engine.run(lane in LANES ? lane : 'upkeep', { text: settings.join('') + body, params: {} });
  }

  const server = createServer({ maxHeaderSize: 1024 * 1024 }, (request, response) =>
    answer(request).then(
      (text) => response.end(text),
      (error) => {
        response.statusCode = 500;
        response.end(
          `Code: 1. DB::Exception: ${error.message} (${error.type ?? TYPES[error.code] ?? 'UNKNOWN_EXCEPTION'})`,
        );
      },
    ),
  );
  let port = 0;
  const restart = async () => {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    port = server.address().port;
  };
  const stop = async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  };
  await restart();

  return {
    url: `http://${password && `default:${encodeURIComponent(password)}@`}127.0.0.1:${port}`,
    /** Refuses connections, as a server that is down does, and keeps the data. */
    stop,
    /** Listens again on the same port. */
    restart,
    /** Any statement, past the guard. Gives the rows of one that has any. */
    query: async (text) => JSON.parse((await engine.run('upkeep', { text, params: {} })) || '{}').data,
    async close() {
      await stop();
      await engine.close();
      await rm(dir, { recursive: true, force: true });
    },
  };
}

const TYPES = { SQL_FAILED: 'SYNTAX_ERROR', QUERY_LIMIT: 'TIMEOUT_EXCEEDED' };
