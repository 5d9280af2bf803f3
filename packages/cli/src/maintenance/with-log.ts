import { existsSync } from 'node:fs';
import type { Logger } from '@hookline/core';
import type { Log } from '@hookline/log';
import { claimDataFolder } from '../data-folder/claim.ts';
import { type Layout, layoutOf } from '../data-folder/layout.ts';
import { Failure } from '../program/failure.ts';
import { openLog } from '../serve/open-log.ts';
import type { Settings } from '../settings/check.ts';
import { warn } from '../terminal/print.ts';

const tell: Logger['warn'] = (_fields, message) => warn(message);

/** For a command, which reports its own result and failure. */
export const commandLogger: Logger = { debug() {}, info() {}, warn: tell, error: tell };

/** Opens the log itself, for work that the API does not do. The embedded log is open to one process at a time. */
export async function withLog<Result>(settings: Settings, work: (log: Log, folder?: Layout) => Promise<Result>) {
  const folder = settings.kafkaBrokers ? undefined : claimDataFolder(settings.dataDir);
  try {
    const log = await openLog(settings, commandLogger);
    return await work(log, folder).finally(() => log.close());
  } finally {
    folder?.release();
  }
}

/** Keeps a command that only reads from making an empty log in a mistyped folder. */
export function checkLogExists(settings: Settings): void {
  if (settings.kafkaBrokers || existsSync(layoutOf(settings.dataDir).log)) return;
  throw new Failure(`There is no log in ${settings.dataDir}. Set HOOKLINE_DATA_DIR, or HOOKLINE_KAFKA_BROKERS.`);
}
