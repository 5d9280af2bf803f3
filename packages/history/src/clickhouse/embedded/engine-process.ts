import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { dirname, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HooklineError, messageOf, SECOND } from '@hookline/core';
import type { Recorded } from '../../port.ts';
import type { Writer } from '../../writing/fact-writer.ts';
import { type Engine, refusal, unavailable } from '../engine.ts';
import { ANALYST_LIMITS, LANES, type Lane, LaneQueue } from '../lanes.ts';
import type { Statement } from '../sql.ts';
import type { Call, Reply } from './protocol.ts';
import { spooled, spoolOf } from './spool.ts';

const HERE = fileURLToPath(import.meta.url);
const PROGRAM = join(dirname(HERE), `history-engine${extname(HERE)}`);
const NODE_OPTIONS = ['--max-semi-space-size=4', ...(PROGRAM.endsWith('.ts') ? ['--import=tsx'] : [])];

/** ClickHouse checks its time limit between blocks, which one costly expression can put off for ever. */
const ANALYST_DEADLINE_MS = (ANALYST_LIMITS.seconds + 5) * SECOND;
const CLOSE_DEADLINE_MS = 5 * SECOND;

/**
 * Embedded ClickHouse, in a child process that also turns facts into rows. Neither that work nor a heavy query then
 * takes the event loop, the thread pool or the priority of deliveries, and a crash of ClickHouse is not Hookline's.
 * A child that has ended is started again by the next call.
 */
export class EngineProcess implements Engine, Writer {
  private readonly dir: string;
  private child: Promise<ChildProcess> | undefined;
  private readonly pending = new Map<number, (reply: Omit<Reply, 'id'>) => void>();
  private readonly writes = new LaneQueue(LANES.write);
  private lastId = 0;
  private closed = false;

  constructor(
    dir: string,
    private readonly env = process.env,
  ) {
    this.dir = resolve(dir);
  }

  async run(lane: Lane, statement: Statement): Promise<string> {
    const child = await this.started();
    let overdue = false;
    const stop = () => {
      overdue = child.kill('SIGKILL');
    };
    const deadline = lane === 'analyst' ? setTimeout(stop, ANALYST_DEADLINE_MS) : undefined;
    try {
      return await this.ask<string>(child, { kind: 'run', lane, statement });
    } catch (error) {
      throw overdue ? refusal(lane, 'TIMEOUT_EXCEEDED', '') : error;
    } finally {
      clearTimeout(deadline);
    }
  }

  async insert(into: string, rows: Buffer): Promise<void> {
    await this.ask(await this.started(), { kind: 'insert', into, rows });
  }

  /** Through a file, since the thread pool writes one without a copy, and a pipe is fed by the event loop. */
  async write(bundles: readonly Buffer[], holdUpTo: number | undefined): Promise<Recorded> {
    const file = join(spoolOf(this.dir), 'facts');
    const call: Call = { kind: 'write', file, lengths: bundles.map(({ length }) => length), holdUpTo };
    return this.writes
      .run(async () => {
        const child = await this.started();
        return spooled(file, bundles, () => this.ask<Recorded>(child, call));
      })
      .catch((error) => Promise.reject(error instanceof HooklineError ? error : unavailable(messageOf(error))));
  }

  async forget(): Promise<void> {
    await this.ask(await this.started(), { kind: 'forget' });
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    const child = await this.child?.catch(() => undefined);
    if (child === undefined || this.child === undefined) return;
    const deadline = setTimeout(() => child.kill('SIGKILL'), CLOSE_DEADLINE_MS);
    child.send({ kind: 'close', id: 0 }, () => {});
    await once(child, 'exit');
    clearTimeout(deadline);
  }

  private started(): Promise<ChildProcess> {
    if (this.closed) return Promise.reject(unavailable('history is closed'));
    this.child ??= this.start();
    return this.child;
  }

  private async start(): Promise<ChildProcess> {
    const child = fork(PROGRAM, {
      cwd: dirname(PROGRAM),
      execArgv: NODE_OPTIONS,
      // Nothing of Hookline's settings, which hold its keys. Each running query takes a thread of the pool.
      env: { ...withoutSettings(this.env), UV_THREADPOOL_SIZE: '12' },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    child.on('message', (reply: Reply) => this.pending.get(reply.id)?.(reply));
    const ended = new Promise<string>((end) => {
      child.on('exit', (status, signal) => end(`its process ended with ${signal ?? `status ${status}`}`));
      child.on('error', (error) => end(error.message));
    }).then((why) => {
      this.child = undefined;
      for (const settle of this.pending.values()) settle({ error: unavailable(why) });
    });
    try {
      await this.ask(child, { kind: 'open', dir: this.dir });
      return child;
    } catch (error) {
      child.kill('SIGKILL');
      await ended;
      throw error;
    }
  }

  private ask<Result>(child: ChildProcess, call: Call): Promise<Result> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      const settle = ({ result, error }: Omit<Reply, 'id'>) => {
        this.pending.delete(id);
        if (error) reject(new HooklineError(error.code, error.message));
        else resolve(result as Result);
      };
      this.pending.set(id, settle);
      child.send({ ...call, id }, (error) => error && settle({ error: unavailable(error.message) }));
    });
  }
}

const withoutSettings = (env: NodeJS.ProcessEnv) =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('HOOKLINE_')));
