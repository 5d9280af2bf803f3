import { createWriteStream, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '@hookline/core/ports/service';
import { Failure } from '../program/failure.ts';
import { inertLines } from '../terminal/inert.ts';
import { grouped } from '../terminal/print.ts';
import { startProgress } from '../terminal/progress.ts';

type Chunks = AsyncIterable<string> | Iterable<string>;

/** Streams text to a file, or to standard output without one. A file appears only once it is whole. */
export async function writeOutput(chunks: Chunks, file = '-', { secret = false } = {}): Promise<void> {
  const toTerminal = file === '-' && process.stdout.isTTY;
  const progress = startProgress();
  async function* watched() {
    let length = 0;
    for await (const text of chunks) {
      length += text.length;
      if (!toTerminal) progress.show(undefined, `${grouped(Math.round(length / 1024))} KB written`);
      yield toTerminal ? inertLines(text) : text;
    }
  }
  try {
    if (file === '-') await pipeline(watched, process.stdout, { end: false });
    else await writeWhole(watched(), file, secret ? 0o600 : 0o666);
  } catch (error) {
    throw new Failure(`The output ${file === '-' ? 'is incomplete' : `${file} was not written`}: ${messageOf(error)}`);
  } finally {
    progress.clear();
  }
}

async function writeWhole(chunks: Chunks, file: string, mode: number): Promise<void> {
  // A device or a pipe is written to, and never replaced.
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) return pipeline(chunks, createWriteStream(file));
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(chunks, createWriteStream(partial, { mode, flush: true }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
