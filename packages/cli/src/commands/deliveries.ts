import type { CommandSpec } from '../program/spec.ts';
import {
  DELIVERY_FILTER,
  DRY_RUN,
  NO_WAIT,
  OUTPUT,
  PAGING,
  REPLAYING,
  SCOPE,
  TENANT,
  TOPIC_RANGE,
  TYPE,
  WEBHOOK,
  YES,
} from './shared-options.ts';

const read = () => import('../deliveries/read.ts');
const start = () => import('../replays/start.ts');
const follow = () => import('../replays/read.ts');
const hold = () => import('../deliveries/holds.ts');

const replayBy = (usage: string, examples: string[]): CommandSpec => ({
  usage,
  summary: 'Replay deliveries by their ids, or all that match a filter',
  details:
    'A filter covers undelivered ones unless it names a status. On a terminal it shows the count and asks first.',
  options: { ...DELIVERY_FILTER, '--all': 'Replay every undelivered one, when no filter is given', ...REPLAYING },
  examples,
  load: async () => (await start()).replay,
});

export const deliveries: CommandSpec = {
  usage: 'deliveries',
  summary: 'Read, export, replay and cancel deliveries',
  commands: [
    {
      usage: 'list',
      summary: 'List deliveries',
      options: { ...DELIVERY_FILTER, ...PAGING },
      examples: ['deliveries list --webhook wh_123 --status retrying,undelivered --from 2h'],
      load: async () => (await read()).list,
    },
    {
      usage: 'show <id>',
      summary: 'Show a delivery with its attempts',
      options: {
        '-v, --verbose': 'Show the whole request and answer of each attempt',
        '--body': "Print only the event's bytes",
      },
      load: async () => (await read()).show,
    },
    {
      usage: 'export',
      summary: 'Write every delivery that matches as CSV or NDJSON',
      details: 'It streams, so any number fits. A cell that starts like a formula stays text in a spreadsheet.',
      options: {
        ...DELIVERY_FILTER,
        '--format <format>': "csv or ndjson (default: by the file's name, else csv)",
        ...OUTPUT,
      },
      examples: ['deliveries export --from 2026-01-01 --to 2026-02-01 --output january.csv'],
      load: async () => (await read()).exportDeliveries,
    },
    replayBy('replay [ids...]', [
      'deliveries replay dlv_123',
      'deliveries replay --tenant acme --from 01:10 --to 02:40',
    ]),
    {
      usage: 'cancel',
      summary: 'Cancel what matches a filter and is not yet delivered',
      details: 'It covers events published up to now, wherever their deliveries wait. A bulk replay passes them over.',
      options: { ...SCOPE, '--all': 'Cancel everything, when no filter is given', ...DRY_RUN, ...YES, ...NO_WAIT },
      examples: ['deliveries cancel --event payment.succeeded --from 10:00 --to 10:20'],
      load: async () => (await import('../deliveries/cancel.ts')).cancel,
    },
  ],
};

export const replays: CommandSpec = {
  usage: 'replays',
  summary: 'Start, follow and cancel replays',
  commands: [
    { usage: 'list', summary: 'List replays', options: PAGING, load: async () => (await follow()).list },
    {
      usage: 'show <id>',
      summary: "Show a replay's progress, and how its deliveries have fared",
      options: { '--wait': 'Follow it to its end' },
      examples: ['replays show rpl_123 --wait'],
      load: async () => (await follow()).show,
    },
    { ...replayBy('create [ids...]', ['replays create --webhook wh_123 --from 2h --dry-run']), aliases: ['start'] },
    { usage: 'cancel <id>', summary: 'Cancel a replay', load: async () => (await follow()).cancel },
  ],
};

export const dlq: CommandSpec = {
  usage: 'dlq',
  summary: 'Read and replay the dead-letter topic',
  details:
    'Times are those of dead-lettering. Both commands read the topic itself, so they work while ClickHouse is down.',
  commands: [
    {
      usage: 'list',
      summary: 'List a range of dead letters',
      options: { ...TOPIC_RANGE, ...TENANT, ...WEBHOOK, ...PAGING },
      examples: ['dlq list --from 2h'],
      load: async () => (await import('../deliveries/dead-letters.ts')).list,
    },
    {
      usage: 'replay',
      summary: 'Replay a range of dead letters, each to its own webhook',
      details: 'Without a range it covers the whole topic. What has been delivered since is skipped.',
      options: { ...TOPIC_RANGE, ...TENANT, ...WEBHOOK, ...TYPE, ...REPLAYING },
      examples: [
        'dlq replay --from 01:10 --to 02:40 --dry-run',
        'dlq replay --partition 0 --from-offset 100 --to-offset 199',
      ],
      load: async () => (await start()).replayDeadLetters,
    },
  ],
};

export const holds: CommandSpec = {
  usage: 'holds',
  summary: 'Make deliveries wait, without using attempts',
  commands: [
    { usage: 'list', summary: 'List the holds that stand', options: PAGING, load: async () => (await hold()).list },
    { usage: 'show <id>', summary: 'Show a hold', load: async () => (await hold()).show },
    {
      usage: 'create',
      aliases: ['add'],
      summary: 'Hold what matches; without a filter, everything',
      options: { ...TENANT, ...WEBHOOK, ...TYPE },
      examples: ['holds create --event payment.succeeded', 'holds create'],
      load: async () => (await hold()).create,
    },
    {
      usage: 'lift <id>',
      aliases: ['delete'],
      summary: 'Lift a hold',
      examples: ['holds lift hld_123'],
      load: async () => (await hold()).lift,
    },
  ],
};
