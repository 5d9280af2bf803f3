// The program of the child process that runs embedded ClickHouse. See `EngineProcess`.

import { readFile } from 'node:fs/promises';
import { getPriority, setPriority } from 'node:os';
import { HooklineError, messageOf } from '@hookline/core';
import { FactWriter } from '../../writing/fact-writer.ts';
import { ClickHouse, type Engine, unavailable } from '../engine.ts';
import { chdbEngine } from './chdb.ts';
import type { Call, Reply, Request } from './protocol.ts';

/** When the cores are all busy, deliveries go first. Threads started from here on inherit it. */
const NICENESS = 4;

process.title = 'hookline-history';
setPriority(Math.min(getPriority() + NICENESS, 19));
// A terminal or a service manager signals the whole group, and the parent still has facts to store as it stops.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
// The parent has died. ClickHouse is sound after a kill, and the next Hookline needs the folder at once.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

let engine: Engine;
let writer: FactWriter;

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
    case 'write': {
      const bytes = await readFile(call.file);
      let end = 0;
      const bundles = call.lengths.map((length) => {
        end += length;
        return bytes.subarray(end - length, end);
      });
      return writer.write(bundles, call.holdUpTo);
    }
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
