import type { CommandSpec } from '../program/spec.ts';
import { SETTING_NAMES } from '../settings/table.ts';

export const serve: CommandSpec = {
  usage: 'serve',
  summary: 'Run the roles',
  details:
    'With no settings it runs every role on an embedded log and history. Each setting is a flag, an environment ' +
    'variable or a line of .env, in that order of precedence. SIGTERM or Ctrl-C finishes the attempts under way and exits.',
  settings: SETTING_NAMES.filter((name) => name !== 'url'),
  examples: [
    'serve',
    'serve --allow-networks 127.0.0.0/8 --retry-schedule 1s,5s,30s',
    'serve --kafka-brokers kafka-1:9092,kafka-2:9092 --roles router,dispatcher,scheduler',
  ],
  load: async () => (await import('../serve/serve.ts')).serve,
};

export const demo: CommandSpec = {
  usage: 'demo',
  summary: 'Watch deliveries to a good, a flaky and a dead receiver',
  details:
    'Runs everything on a schedule of seconds, in a temporary folder that is removed at the end, and keeps publishing ' +
    'sample events so that the dashboard has something to show.',
  options: { '--once': 'Publish one round of events, and end with a summary' },
  settings: ['port', 'apiKey'],
  examples: ['demo', 'demo --once'],
  load: async () => (await import('../demo/demo.ts')).demo,
};

export const listen: CommandSpec = {
  usage: 'listen',
  summary: 'Run a local receiver that prints and verifies what arrives',
  details: 'It finds the secrets of the webhooks that point to it through the API, unless --secret gives one.',
  options: {
    '-p, --port <n>': 'The port to listen on; 0 for a free one (default: 8421)',
    '--host <address>': 'The address to listen on (default: 127.0.0.1)',
    '--secret <secret>': 'Verify with this whsec_… secret, and answer 401 to what fails',
    '--register': 'Register a webhook for it, and delete that at the end',
    '--tenant <name>': 'The tenant of that webhook',
    '--status <n>': 'Answer with this status (default: 200, or 500 for --fail)',
    '--fail [n]': 'Fail the first n attempts of each event, or without n every attempt',
    '--delay <duration>': 'Wait this long before each answer',
  },
  examples: ['listen', 'listen --register --fail 2', 'listen --status 410', 'listen --delay 15s'],
  load: async () => (await import('../listen/listen.ts')).listen,
};
