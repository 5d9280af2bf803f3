import { renameSync } from 'node:fs';
import { type FileHandle, mkdir, open, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

export async function withFile<T>(path: string, flags: string, use: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await open(path, flags, 0o600);
  try {
    return await use(file);
  } finally {
    await file.close();
  }
}

/** A new name survives a power cut only once its folder is flushed. */
export const flushFolderOf = (path: string) => withFile(dirname(path), 'r', (folder) => folder.sync());

export async function createFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
  await flushFolderOf(path);
}

/**
 * After a crash the file holds all of the old content or all of the new. `onReplaced` is called in the same tick as
 * the rename, so that no reader meets the new file while it still expects the old.
 */
export async function replaceFile(
  path: string,
  content: string | Buffer | AsyncIterable<Buffer>,
  onReplaced?: (size: number) => void,
): Promise<void> {
  const draft = `${path}.draft`;
  try {
    await writeFile(draft, content, { flush: true, mode: 0o600 });
    const { size } = await stat(draft);
    renameSync(draft, path);
    onReplaced?.(size);
    await flushFolderOf(path);
  } finally {
    await rm(draft, { force: true });
  }
}
