import { Command, Option } from 'commander';
import { description, version } from '../../../../package.json';
import { flagOf, SECTIONS, SETTINGS, type Setting, type SettingName, variableOf } from '../settings/table.ts';
import { CONNECTION_SETTINGS, type CommandSpec } from './spec.ts';

/** More than these are shown in sections. */
const FEW_SETTINGS = 5;
const FIRST_STEPS = ['demo', 'serve', 'webhooks create https://example.com/hooks', 'send event.json', 'status'];

export function buildProgram(groups: Record<string, CommandSpec[]>): Command {
  const program = new Command('hookline')
    .description(description)
    .version(version)
    // A flag belongs to the command that it follows, so `webhooks update ID --url` is the receiver's and not the API's.
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see how it is used.')
    .addHelpText('after', examplesHelp(FIRST_STEPS));
  addSharedOptions(program, CONNECTION_SETTINGS);
  for (const [heading, specs] of Object.entries(groups)) {
    program.commandsGroup(`${heading}:`);
    for (const spec of specs) addCommand(program, spec);
  }
  return program;
}

function addCommand(parent: Command, spec: CommandSpec): void {
  const command = parent
    .command(spec.usage)
    .aliases(spec.aliases ?? [])
    .summary(spec.summary)
    .description([`${spec.summary}.`, spec.details].filter(Boolean).join('\n\n'));
  const examples = spec.examples ?? spec.commands?.flatMap((child) => child.examples?.slice(0, 1) ?? []);
  if (examples?.length) command.addHelpText('after', examplesHelp(examples));
  for (const child of spec.commands ?? []) addCommand(command, child);
  const { load } = spec;
  if (!load) return;

  for (const [flags, help] of Object.entries(spec.options ?? {})) {
    const option = new Option(flags.replace(/\.\.\.$/, ''), help);
    if (flags.endsWith('...')) option.argParser((text, earlier: string[] = []) => [...earlier, text]);
    command.addOption(option);
  }
  const settings = spec.settings ?? CONNECTION_SETTINGS;
  addSharedOptions(command, settings);
  command.action(async () => {
    const [action, { readOptions }] = await Promise.all([load(), import('./read-options.ts')]);
    await action((await readOptions(command, settings)) as never, ...(command.processedArgs as never[]));
  });
}

function addSharedOptions(command: Command, settings: readonly SettingName[]): void {
  const isFree = (flag: string) => !command.options.some((option) => option.long === flag);
  if (isFree('--json')) command.option('--json', 'Print JSON');
  for (const name of settings) {
    const section = Object.keys(SECTIONS).find((title) => name in (SECTIONS[title] ?? {}));
    const heading = settings.length > FEW_SETTINGS ? `${section} settings:` : 'Settings:';
    if (isFree(flagOf(name))) command.addOption(settingOption(name).helpGroup(heading));
  }
}

function settingOption(name: SettingName): Option {
  const setting: Setting = SETTINGS[name];
  const otherwise = setting.default ?? setting.unset;
  const help = `${setting.about} (${variableOf(name)}${otherwise ? `; default: ${otherwise}` : ''})`;
  return new Option(`${flagOf(name)} ${setting.kind === 'boolean' ? '[yes|no]' : '<value>'}`, help.replaceAll('`', ''));
}

const examplesHelp = (examples: readonly string[]) =>
  `\nExamples:\n${examples.map((example) => `  hookline ${example}`).join('\n')}`;
