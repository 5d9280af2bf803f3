import { createReadStream, statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '@hookline/core/ports/service';
import { Failure } from '../program/failure.ts';
import { note } from '../terminal/print.ts';

const CHUNK_BYTES = 1024 * 1024;

export const nameOf = (file: string): string => (file === '-' ? 'standard input' : file);

/** The file that a user named, or standard input for `-`. */
export function openInput(file: string): Readable {
  if (file === '-') {
    if (process.stdin.isTTY) note('Reading standard input; end it with Ctrl-D.');
    return process.stdin;
  }
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found) throw new Failure(`There is no file ${file}`);
  if (found.isDirectory()) throw new Failure(`${file} is a folder, not a file`);
  return createReadStream(file, { highWaterMark: CHUNK_BYTES });
}

export async function readText(file: string): Promise<string> {
  const bytes = await buffer(openInput(file));
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    throw new Failure(`${nameOf(file)} must be UTF-8 text: ${messageOf(error)}`);
  }
}
