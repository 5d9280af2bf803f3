import { closeSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { HooklineError, messageOf } from '@hookline/core/ports/service';
import { tryLock } from 'fs-native-extensions';
import { FOLDER_VERSION, type Layout, layoutOf, readSmallFile, writeSmallFile } from './layout.ts';
import { readRunningServer } from './running-server.ts';

export interface DataFolder extends Layout {
  release(): void;
}

/** Makes the folder if need be, and takes it for this process. The lock is the kernel's, so it ends with the process. */
export function claimDataFolder(dir: string): DataFolder {
  const layout = layoutOf(dir);
  try {
    const version = readSmallFile(layout.version);
    if (version !== undefined) checkVersion(dir, version);
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    const lock = takeLock(layout);
    if (version === undefined) writeSmallFile(layout.version, String(FOLDER_VERSION));
    const release = () => {
      rmSync(layout.server, { force: true });
      closeSync(lock);
    };
    return { ...layout, release };
  } catch (error) {
    if (error instanceof HooklineError) throw error;
    throw new HooklineError('FOLDER_UNUSABLE', `HOOKLINE_DATA_DIR ${dir} cannot be used: ${messageOf(error)}`);
  }
}

function checkVersion(dir: string, version: string): void {
  if (Number(version) <= FOLDER_VERSION) return;
  throw new HooklineError(
    'FOLDER_NEWER',
    `The data folder ${dir} has version ${version.slice(0, 20)}, and this release reads up to ${FOLDER_VERSION}: ` +
      'run a newer Hookline. Nothing was changed.',
  );
}

function takeLock(layout: Layout): number {
  const lock = openSync(layout.lock, 'a', 0o600);
  if (tryLock(lock)) return lock;
  closeSync(lock);
  const server = readRunningServer(layout);
  const holder = server ? `process ${server.pid}, at ${server.url}` : 'another process';
  throw new HooklineError(
    'FOLDER_IN_USE',
    `The data folder ${layout.dir} is in use by ${holder}: stop that one first. A second server needs a HOOKLINE_DATA_DIR of its own.`,
  );
}
