import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { badSetting, type Settings } from '../settings/check.ts';
import { KINDS } from '../settings/kinds.ts';
import { type Layout, layoutOf, readSmallFile, writeSmallFile } from './layout.ts';

export interface MasterKeys {
  masterKey: Buffer;
  previousMasterKeys: Buffer[];
}

export const newMasterKey = (): Buffer => randomBytes(32);

/** The admin key in the folder, which is made on first use. */
export function folderApiKey(folder: Layout): string {
  const stored = readSmallFile(folder.apiKey);
  if (stored) return stored;
  const key = `hk_${randomBytes(32).toString('base64url')}`;
  writeSmallFile(folder.apiKey, key);
  return key;
}

/** From the settings, or else, for the embedded log alone, from the folder. */
export function masterKeysOf(settings: Settings): MasterKeys {
  const own = settings.kafkaBrokers ? undefined : layoutOf(settings.dataDir);
  const masterKey = settings.masterKey ?? (own && folderMasterKey(own));
  if (!masterKey) throw masterKeyRequired();
  const previous = [...(settings.previousMasterKeys ?? []), own && readMasterKey(own.previousMasterKey)];
  return { masterKey, previousMasterKeys: previous.filter((key) => key !== undefined) };
}

export const masterKeyRequired = (): Error =>
  badSetting(
    'HOOKLINE_MASTER_KEY is required with Kafka, the same in every process. Make one: openssl rand -base64 32',
  );

/** A key is made only before there is a log, so that a lost one is never papered over. */
function folderMasterKey(folder: Layout): Buffer {
  const stored = readMasterKey(folder.masterKey);
  if (stored) return stored;
  if (existsSync(folder.log)) {
    throw badSetting(
      `The log in ${folder.dir} needs its master key: set HOOKLINE_MASTER_KEY, or put back ${folder.masterKey}.`,
    );
  }
  const key = newMasterKey();
  writeSmallFile(folder.masterKey, key.toString('base64'));
  return key;
}

export function readMasterKey(path: string): Buffer | undefined {
  const text = readSmallFile(path);
  const key = text === undefined ? undefined : KINDS.masterKey.safeParse(text);
  if (key?.error) throw badSetting(`The master key in ${path} ${key.error.issues[0]?.message}`);
  return key?.data;
}
