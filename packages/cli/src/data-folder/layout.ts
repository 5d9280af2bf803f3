import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Raised when an earlier release could misread what this one keeps in the folder. */
export const FOLDER_VERSION = 1;

/** What a data folder holds. */
export const layoutOf = (dir: string) => ({
  dir,
  version: join(dir, 'version'),
  lock: join(dir, 'lock'),
  /** Where the running server listens. */
  server: join(dir, 'server.json'),
  apiKey: join(dir, 'api-key'),
  masterKey: join(dir, 'master-key'),
  previousMasterKey: join(dir, 'previous-master-key'),
  log: join(dir, 'log'),
  history: join(dir, 'history'),
});
export type Layout = ReturnType<typeof layoutOf>;

/** `undefined` when there is no such file, or nothing in it. */
export function readSmallFile(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim() || undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** For its owner's eyes only. After a crash the file is whole, or as it was before. */
export function writeSmallFile(path: string, text: string): void {
  writeFileSync(`${path}.new`, `${text}\n`, { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}
