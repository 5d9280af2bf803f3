import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HooklineError, messageOf } from '@hookline/core';
import type { Session } from 'chdb';
import { type Engine, refusal, resultTooLarge } from '../engine.ts';
import { ANALYST_LIMITS, LANES, type Lane } from '../lanes.ts';
import type { Value } from '../sql.ts';
import { EMBEDDED_CONFIG } from './config.ts';
import { spooled, spoolOf } from './spool.ts';

const ESCAPES: Record<string, string> = { '\t': '\\t', '\n': '\\n', '\r': '\\r', '\0': '\\0' };
const escaped = (text: string) => text.replace(/[\\'\t\n\r\0]/g, (character) => ESCAPES[character] ?? `\\${character}`);
const quoted = (value: string | number) => (typeof value === 'number' ? String(value) : `'${escaped(value)}'`);
const assignments = (values: [string, string | number][]) =>
  values.map(([name, value]) => `${name} = ${quoted(value)}`).join(', ');

/** A parameter's value as ClickHouse reads it, which is as a field of the `TabSeparated` format. */
const parameterText = (value: Value) =>
  typeof value === 'object' ? `[${value.map(quoted).join(',')}]` : escaped(String(value));

/** ClickHouse inside this process, with a session for each query that is running. */
export async function chdbEngine(dir: string): Promise<Engine> {
  const chdb = await import('chdb').catch((error) => {
    const why = messageOf(error).split('\n')[0];
    const advice = 'install it with `npm install chdb`, or name a server in HOOKLINE_CLICKHOUSE_URL';
    throw new HooklineError('HISTORY_SETUP', `embedded history needs the package chdb: ${advice} (${why})`);
  });
  const config = join(dir, 'embedded.xml');
  const open = () => new chdb.Session(join(dir, 'clickhouse'), { connectionArgs: [`--config-file=${config}`] });
  await mkdir(dir, { recursive: true });
  await writeFile(config, EMBEDDED_CONFIG, { flag: 'w' });
  const first = await whenUnlocked(dir, open);
  first.query('CREATE DATABASE IF NOT EXISTS hookline ENGINE = Atomic');
  await rm(spoolOf(dir), { recursive: true, force: true });
  await mkdir(spoolOf(dir));

  const sessions = [first];
  const idle = new Map<Lane, Session[]>();
  async function execute(lane: Lane, text: string) {
    const free = idle.get(lane) ?? [];
    idle.set(lane, free);
    let session = free.pop();
    if (session === undefined) {
      session = open();
      sessions.push(session);
      await session.queryAsync(`USE hookline; SET ${assignments(Object.entries(LANES[lane].settings))}`);
    }
    try {
      return await session.queryAsync(text, { format: 'JSON' });
    } catch (error) {
      throw refusalOf(lane, messageOf(error));
    } finally {
      free.push(session);
    }
  }

  return {
    async run(lane, { text, params }) {
      // chdb's own binding runs one query at a time in the whole process. A session's parameters have no such limit.
      const values = Object.entries(params).map(([name, value]): [string, string] => [
        `param_${name}`,
        parameterText(value),
      ]);
      const result = await execute(lane, values.length > 0 ? `SET ${assignments(values)}; ${text}` : text);
      if (lane === 'analyst' && result.bytes().length > ANALYST_LIMITS.resultBytes) throw resultTooLarge();
      return result.text();
    },
    async insert(into, rows) {
      // chdb takes only text formats from memory. The write lane runs one insert at a time.
      const file = join(spoolOf(dir), into.split(' ', 1)[0] as string);
      await spooled(file, [rows], () =>
        execute('write', `INSERT INTO ${into} FROM INFILE ${quoted(file)} FORMAT RowBinary`),
      );
    },
    async close() {
      await chdb.drainPending();
      for (const session of sessions) session.close();
    },
  };
}

/** The engine of a Hookline that was killed holds the folder for a moment longer. */
async function whenUnlocked(dir: string, open: () => Session): Promise<Session> {
  for (let tries = 1; ; tries++) {
    try {
      return open();
    } catch (error) {
      if (tries === 30) {
        throw new HooklineError(
          'HISTORY_SETUP',
          `cannot open the history in ${dir}, which another process may be using: ${messageOf(error).split('\n')[0]}`,
        );
      }
      await sleep(100);
    }
  }
}

function refusalOf(lane: Lane, exception: string): HooklineError {
  const type = /\(([A-Z_]+)\)[^A-Z]*$/.exec(exception)?.[1] ?? '';
  const message = exception
    .replace(/^(Code: \d+\. DB::\w+: )+/, '')
    .replace(/(\.? \(([A-Z_]+|version [^()]*(\(.*\))?)\))+\s*$/, '');
  return refusal(lane, type, message);
}
