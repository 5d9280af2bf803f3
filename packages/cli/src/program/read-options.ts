import { parseDuration } from '@hookline/core/duration';
import type { Command } from 'commander';
import { type GivenSettings, gatherSettings, readVariables } from '../settings/gather.ts';
import type { SettingName } from '../settings/table.ts';
import { note } from '../terminal/print.ts';
import { Failure } from './failure.ts';

/** What every action gets beside its own options. */
export interface CommonOptions {
  json?: boolean;
  settings: GivenSettings;
}

/** `earlier` holds the options that have been read so far. */
type Reader = (text: string, flag: string, earlier: Record<string, unknown>) => unknown;

const refuse = (flag: string, text: string, wanted: string): never => {
  throw new Failure(`${flag} ${wanted} (it is ${JSON.stringify(text)})`);
};

const time =
  (direction: 'past' | 'future'): Reader =>
  async (text, flag, { from }) => {
    if (direction === 'future' && text === 'none') return null;
    const { readTypedTime } = await import('./typed-time.ts');
    let typed = readTypedTime(text, direction, Date.now());
    // A range may end at a time of day that is still to come.
    const start = flag === '--to' ? Date.parse(String(from)) : Number.NaN;
    if ('at' in typed && typed.at < start && /^\s*\d\d?:\d\d/.test(text)) typed = readTypedTime(text, 'future', start);
    if ('fault' in typed) return refuse(flag, text, typed.fault);
    const instant = new Date(typed.at).toISOString();
    if (typed.taken) note(`${flag} ${text} is ${typed.taken}, which is ${instant.replace('.000', '')}.`);
    return instant;
  };

const READERS: Record<string, Reader> = {
  n: (text, flag) => (/^\s*\d{1,15}\s*$/.test(text) ? Number(text) : refuse(flag, text, 'must be a whole number')),
  rate(text, flag) {
    if (text === 'none') return null;
    const rate = Number(text.replace(/\/s$/, ''));
    return rate > 0 && Number.isFinite(rate)
      ? rate
      : refuse(flag, text, 'must be a number above 0, such as 50, or none');
  },
  duration: (text, flag) =>
    text === '0' ? 0 : (parseDuration(text) ?? refuse(flag, text, 'must be a duration such as 30s, 15m, 2h or 7d')),
  time: time('past'),
  when: time('future'),
};

/** The command's own options, each read as its placeholder says, and the settings from flags and variables. */
export async function readOptions(command: Command, settingNames: readonly SettingName[]): Promise<CommonOptions> {
  let program = command;
  while (program.parent) program = program.parent;
  const { json, ...flags } = program.opts();
  const options: Record<string, unknown> = { json };
  for (const option of command.options) {
    const name = option.attributeName();
    const given = command.getOptionValue(name);
    if (given === undefined) continue;
    const read = READERS[/<(\w+)>/.exec(option.flags)?.[1] ?? ''];
    if (option.helpGroupHeading && settingNames.includes(name as SettingName)) flags[name] = given;
    else options[name] = read ? await read(given, option.long as string, options) : given;
  }
  return { ...options, settings: gatherSettings(flags, readVariables()) };
}
