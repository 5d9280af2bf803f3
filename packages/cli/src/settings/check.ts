import { HooklineError } from '@hookline/core/ports/service';
import type { z } from 'zod';
import type { GivenSettings } from './gather.ts';
import { KINDS, SECRET_KINDS } from './kinds.ts';
import { SETTING_NAMES, SETTINGS, type Setting, type SettingName, variableOf } from './table.ts';

type Value<Row extends Setting> =
  z.output<(typeof KINDS)[Row['kind']]> | (Row extends { default: string } ? never : undefined);

/** Durations are milliseconds, paths are absolute, and a PEM setting holds the file's text. */
export type Settings = { [Name in SettingName]: Value<(typeof SETTINGS)[Name]> };

/** Settings that mean nothing without another. */
const NEEDS: [SettingName, SettingName][] = [
  ['kafkaSslCert', 'kafkaSslKey'],
  ['kafkaSslKey', 'kafkaSslCert'],
  ['kafkaSaslMechanism', 'kafkaSaslUsername'],
  ['kafkaSaslMechanism', 'kafkaSaslPassword'],
  ['kafkaSaslUsername', 'kafkaSaslMechanism'],
  ['kafkaSaslPassword', 'kafkaSaslMechanism'],
  ['schemaRegistryUsername', 'schemaRegistryUrl'],
  ['schemaRegistryUsername', 'schemaRegistryPassword'],
  ['schemaRegistryPassword', 'schemaRegistryUsername'],
  ['sources', 'kafkaBrokers'],
];

export const badSetting = (message: string): HooklineError => new HooklineError('BAD_SETTING', message);

/** Throws one line, which names the variable or the flag, for the first setting that is wrong. */
export function checkSettings(given: GivenSettings): Settings {
  const settings = Object.fromEntries(SETTING_NAMES.map((name) => [name, readSetting(name, given)])) as Settings;
  for (const [name, needed] of NEEDS) {
    if (given[name] && !given[needed]) throw badSetting(`${given[name].from} needs ${variableOf(needed)} too.`);
  }
  const certificate = given.kafkaSslCa ?? given.kafkaSslCert;
  if (certificate && settings.kafkaSsl === false) {
    throw badSetting(`${certificate.from} is set, but ${given.kafkaSsl?.from} is false.`);
  }
  if (given.historyBodyRetention && settings.historyBodyRetention > settings.historyRowRetention) {
    throw badSetting(
      `${given.historyBodyRetention.from} must not be longer than ${variableOf('historyRowRetention')}.`,
    );
  }
  return settings;
}

function readSetting(name: SettingName, given: GivenSettings): unknown {
  const setting: Setting = SETTINGS[name];
  const { text, from } = given[name] ?? { text: setting.default, from: variableOf(name) };
  if (text === undefined) return undefined;
  const { data, error } = KINDS[setting.kind].safeParse(text);
  if (!error) return data;
  const shown = SECRET_KINDS.includes(setting.kind) ? '' : ` (it is ${JSON.stringify(text.slice(0, 200))})`;
  throw badSetting(`${from} ${error.issues[0]?.message}${shown}`);
}
