// The program of the child process that runs embedded ClickHouse. See `EngineProcess`.

import { closeSync, openSync, readSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { HooklineError, messageOf } from '@hookline/core';
import { FactWriter } from '../../writing/fact-writer.ts';
import { ClickHouse, type Engine, unavailable } from '../engine.ts';
import { chdbEngine } from './chdb.ts';
import type { Call, Reply, Request } from './protocol.ts';

/** When the cores are all busy, deliveries go first. Threads started from here on inherit it. */
const NICENESS = 12;

process.title = 'hookline-history';
setPriority(Math.min(getPriority() + NICENESS, 19));
// A terminal or a service manager signals the whole group, and the parent still has facts to store as it stops.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
// The parent has died. ClickHouse is sound after a kill, and the next Hookline needs the folder at once.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

let engine: Engine;
let writer: FactWriter;

let spooled = Buffer.alloc(0);

/** Reads when the writer's turn comes, into one buffer for all batches, since fresh memory costs more than the copy. */
function* bundlesIn(file: string, lengths: readonly number[]): Generator<Buffer> {
  const bytes = lengths.reduce((sum, length) => sum + length, 0);
  if (bytes > spooled.length) spooled = Buffer.allocUnsafeSlow(2 * bytes);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, spooled, 0, bytes, 0);
  } finally {
    closeSync(descriptor);
  }
  let start = 0;
  for (const length of lengths) {
    yield spooled.subarray(start, start + length);
    start += length;
  }
}

async function answer(call: Call): Promise<unknown> {
  switch (call.kind) {
    case 'open':
      engine = await chdbEngine(call.dir);
      writer = new FactWriter(new ClickHouse(engine));
      return;
    case 'run':
      return engine.run(call.lane, call.statement);
    case 'insert':
      return engine.insert(call.into, call.rows);
    case 'write':
      return writer.write(bundlesIn(call.file, call.lengths), call.holdUpTo);
    case 'forget':
      return writer.forget();
    case 'close':
      await writer.close();
      await engine.close();
      process.exit();
  }
}

process.on('message', async ({ id, ...call }: Request) => {
  const reply: Reply = { id };
  try {
    reply.result = await answer(call);
  } catch (error) {
    const { code, message } = error instanceof HooklineError ? error : unavailable(messageOf(error));
    reply.error = { code, message };
  }
  process.send?.(reply, () => {});
});
