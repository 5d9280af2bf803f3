import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { HooklineError } from '@hookline/core/ports/service';
import { parse } from 'dotenv';
import { flagOf, SETTING_NAMES, type SettingName, variableOf } from './table.ts';

type Variables = Record<string, string | undefined>;

/** The text of each setting that is set, with the name under which the user set it. */
export type GivenSettings = Partial<Record<SettingName, { text: string; from: string }>>;

/** The variables of `.env` and, over them, of the environment. Empty means unset, so it hides nothing. */
export function readVariables(): Variables {
  const bytes = statSync('.env', { throwIfNoEntry: false })?.isFile() ? readFileSync('.env') : Buffer.alloc(0);
  if (!isUtf8(bytes)) throw new HooklineError('BAD_SETTING', '.env is not UTF-8 text; save it as UTF-8.');
  const variables = [...Object.entries(parse(bytes)), ...Object.entries(process.env)];
  return Object.fromEntries(variables.filter(([, text]) => text?.trim()));
}

/** A flag wins over a variable. */
export function gatherSettings(flags: object, variables: Variables): GivenSettings {
  const given: GivenSettings = {};
  for (const name of SETTING_NAMES) {
    const flag = String((flags as Variables)[name] ?? '');
    const variable = variables[variableOf(name)];
    if (flag.trim()) given[name] = { text: flag, from: flagOf(name) };
    else if (variable?.trim()) given[name] = { text: variable, from: variableOf(name) };
  }
  return given;
}
