import type { CommandSpec } from '../program/spec.ts';
import { DRY_RUN, NO_WAIT, PAGING, TENANT, TOPIC_RANGE, TYPE, WINDOW, YES } from './shared-options.ts';

const read = () => import('../events/read.ts');
const invalid = () => import('../events/invalid.ts');
const INVALID_RANGE = { '--topic <name>': 'Only records that were read from this topic', ...TOPIC_RANGE };

export const send: CommandSpec = {
  usage: 'send <file>',
  summary: 'Publish one event, an array of events, or one event a line',
  details:
    "Each event's bytes are sent as they are. The whole input is checked before any of it is sent, and it may be of " +
    'any size. A file named - is standard input.',
  options: {
    '--dry-run': 'Only check the input',
    '--stream': 'Send standard input as it arrives, without checking all of it first',
  },
  examples: ['send event.json', 'send events.ndjson --dry-run', 'send - < events.ndjson'],
  load: async () => (await import('../send/send.ts')).send,
};

export const events: CommandSpec = {
  usage: 'events',
  summary: 'Find events, mend invalid ones and erase them',
  commands: [
    {
      usage: 'list',
      summary: 'List or search events, unmatched and invalid ones too',
      options: {
        ...TENANT,
        ...TYPE,
        '--state <state>': 'routed, unmatched or invalid',
        '-q, --search <text>': 'Text in the payload',
        ...WINDOW,
        ...PAGING,
      },
      examples: ['events list --tenant acme --from 2h', 'events list --search +254700000000'],
      load: async () => (await read()).list,
    },
    {
      usage: 'show <id>',
      summary: 'Show where an event is, with its deliveries',
      options: { ...TENANT, '--body': "Print only the event's bytes" },
      examples: ['events show evt_123', 'events show evt_123 --body > event.json'],
      load: async () => (await read()).show,
    },
    {
      usage: 'invalid',
      summary: 'List the records that were no valid event, with the reasons',
      options: { ...INVALID_RANGE, ...PAGING },
      examples: ['events invalid --topic orders'],
      load: async () => (await invalid()).list,
    },
    {
      usage: 'republish',
      summary: 'Read invalid records again, and publish those that are valid now',
      details: "Use it once a source's mapping is corrected.",
      options: { ...INVALID_RANGE, ...DRY_RUN, ...YES },
      examples: ['events republish --topic orders --from 1d --dry-run'],
      load: async () => (await invalid()).republish,
    },
    {
      usage: 'erase [ids...]',
      summary: "Erase events, or all of a tenant's, with their deliveries and answers",
      details: 'No replay sends them again. It cannot be undone, so off a terminal it needs --yes.',
      options: {
        '--tenant <name>': "Erase only this tenant's; without ids, all of them",
        '--ids-file <file>': 'Read the ids from this file, one a line; - is standard input',
        ...DRY_RUN,
        ...YES,
        ...NO_WAIT,
      },
      examples: ['events erase evt_123 evt_124 --tenant acme', 'events erase --tenant acme --yes'],
      load: async () => (await import('../events/erase.ts')).erase,
    },
  ],
};
