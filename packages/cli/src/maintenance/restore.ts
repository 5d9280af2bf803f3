import { topicNames } from '@hookline/core';
import { DATA_KEY, Keyring, type WrappedKey, wrongMasterKey } from '@hookline/registry/secrets/keyring';
import { decodeEntry, type Entry } from '@hookline/registry/store/entry';
import { type MasterKeys, masterKeysOf, readMasterKey } from '../data-folder/keys.ts';
import { layoutOf } from '../data-folder/layout.ts';
import { readText } from '../files/input.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { topicSpecs } from '../serve/open-log.ts';
import { checkSettings } from '../settings/check.ts';
import { answer, counted } from '../terminal/print.ts';
import { decodeBackup } from './backup-file.ts';
import { type ConfigRecords, readConfig } from './config-records.ts';
import { withLog } from './with-log.ts';

const isDataKey = ([key]: [string, string]) => key.startsWith(`${DATA_KEY}/`);

/** Safe to run again after a failure: a log that holds a part of this backup counts as new. */
export async function restore(options: CommonOptions, file: string): Promise<void> {
  const settings = checkSettings(options.settings);
  const saved = decodeBackup(await readText(file));
  const folder = layoutOf(settings.dataDir);
  if (!settings.masterKey && !readMasterKey(folder.masterKey)) {
    throw new Failure(
      `Give the backup's master key: set HOOKLINE_MASTER_KEY, or copy the old key file to ${folder.masterKey}`,
    );
  }
  const keys = masterKeysOf(settings);
  checkOpens(saved, keys);

  await withLog(settings, async (log) => {
    const present = await readConfig(log, settings);
    if ([...present].some((record) => !isDataKey(record) && saved.get(record[0]) !== record[1])) {
      throw new Failure(
        'This log holds webhooks, keys or rules of its own. Restore into a new data folder or topic prefix.',
      );
    }
    checkOpens(present, keys);
    await log.ensureTopics(topicSpecs(settings));
    const topic = topicNames(settings.topicPrefix).config;
    const records = dataKeysFirst(saved).map(([key, value]) => ({
      topic,
      partition: 0,
      key,
      value: Buffer.from(value),
    }));
    await log.append(records);
  });
  answer(
    options,
    { records: saved.size },
    `Restored ${counted(saved.size, 'record')}. Start Hookline with the same master key.`,
  );
}

/** A process that follows the topic needs a data key before the secrets that it sealed. */
const dataKeysFirst = (records: ConfigRecords) =>
  [...records].sort((one, other) => Number(isDataKey(other)) - Number(isDataKey(one)));

/** Throws unless the registry could read every record with these keys. */
function checkOpens(records: ConfigRecords, { masterKey, previousMasterKeys }: MasterKeys): void {
  const keyring = new Keyring(masterKey, previousMasterKeys);
  for (const [key, value] of dataKeysFirst(records)) {
    const record = { key: Buffer.from(key), value: Buffer.from(value), offset: 0, timestamp: 0, headers: {} };
    const entry = decodeEntry(record, keyring);
    if (entry?.kind === DATA_KEY) keyring.apply(entry as Entry<WrappedKey>);
  }
  if ([...keyring.dataKeys.values()].some(({ key }) => !key)) throw wrongMasterKey();
}
