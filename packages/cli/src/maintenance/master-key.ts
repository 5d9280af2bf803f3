import { renameSync } from 'node:fs';
import type { Log } from '@hookline/log';
import { type MasterKeys, masterKeysOf, newMasterKey } from '../data-folder/keys.ts';
import { type Layout, writeSmallFile } from '../data-folder/layout.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { openRegistryOn } from '../serve/open-log.ts';
import { checkSettings, type Settings } from '../settings/check.ts';
import { answer } from '../terminal/print.ts';
import { readConfig } from './config-records.ts';
import { checkLogExists, commandLogger, withLog } from './with-log.ts';

export async function generate(options: CommonOptions): Promise<void> {
  const key = newMasterKey().toString('base64');
  answer(options, { key }, key);
}

/** The registry does the change as it opens: with both keys it lets the new one in, and with that alone it retires the old. */
export async function rotate(options: CommonOptions): Promise<void> {
  const settings = checkSettings(options.settings);
  checkLogExists(settings);
  if (settings.masterKey && !settings.previousMasterKeys) {
    throw new Failure('Give the new key as HOOKLINE_MASTER_KEY, and the old one as HOOKLINE_PREVIOUS_MASTER_KEYS.');
  }
  const outcome = await withLog(settings, async (log, folder) => {
    const keys = masterKeysOf(settings);
    // The registry would wait for a log that is down, where a command should fail.
    if ((await readConfig(log, settings)).size === 0) throw new Failure('This log holds no secrets yet.');
    await reopen(log, settings, keys);
    if (!folder) {
      return 'Both keys work now. Restart each process with the new key and the old one as previous, then again without the old one.';
    }
    if (!settings.masterKey) return replaceGeneratedKey(log, settings, folder, keys.masterKey);
    await reopen(log, settings, { masterKey: settings.masterKey, previousMasterKeys: [] });
    return 'The old key is retired. From now on, set HOOKLINE_MASTER_KEY to the new one.';
  });
  answer(options, { outcome }, outcome);
}

/** Both keys are on disk until the change is whole, so a crash at any point leaves a folder that opens. */
async function replaceGeneratedKey(log: Log, settings: Settings, folder: Layout, old: Buffer): Promise<string> {
  const masterKey = newMasterKey();
  writeSmallFile(folder.previousMasterKey, old.toString('base64'));
  writeSmallFile(folder.masterKey, masterKey.toString('base64'));
  await reopen(log, settings, { masterKey, previousMasterKeys: [old] });
  await reopen(log, settings, { masterKey, previousMasterKeys: [] });
  const retired = `${folder.masterKey}.retired-${Date.now()}`;
  renameSync(folder.previousMasterKey, retired);
  return `The new key is in ${folder.masterKey}. Earlier backups open only with the old one, now in ${retired}: make a new backup, and then delete that file.`;
}

async function reopen(log: Log, settings: Settings, keys: MasterKeys): Promise<void> {
  const registry = await openRegistryOn(log, settings, { ...keys, logger: commandLogger });
  await registry.stop();
}
