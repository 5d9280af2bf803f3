import { constants, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';

/** Where bytes lie for a moment on their way between processes, or into chdb. */
export const spoolOf = (dir: string): string => join(dir, 'spool');

const KEEP_MS = 2000;
const removals = new Map<string, NodeJS.Timeout>();

/**
 * Puts the bytes in a file for `use`; one call at a time for each file. Under load the next call writes over the same
 * pages, which costs the kernel far less than fresh ones. A file that is not used again soon is removed.
 */
export async function spooled<T>(file: string, buffers: readonly Buffer[], use: () => Promise<T>): Promise<T> {
  clearTimeout(removals.get(file));
  try {
    const bytes = buffers.reduce((sum, { length }) => sum + length, 0);
    const handle = await open(file, constants.O_WRONLY | constants.O_CREAT, 0o600);
    try {
      if ((await handle.writev(buffers as Buffer[], 0)).bytesWritten < bytes) throw new Error('the disk is full');
      await handle.truncate(bytes);
    } finally {
      await handle.close();
    }
    return await use();
  } finally {
    removals.set(file, setTimeout(() => rmSync(file, { force: true }), KEEP_MS).unref());
  }
}
