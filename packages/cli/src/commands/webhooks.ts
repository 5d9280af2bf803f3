import type { CommandSpec } from '../program/spec.ts';
import { DRY_RUN, OUTPUT, PAGING, REPLAYING, TENANT, YES } from './shared-options.ts';

const read = () => import('../webhooks/read.ts');
const change = () => import('../webhooks/change.ts');
const transfer = () => import('../webhooks/transfer.ts');

const FIELDS = {
  '--url <url>': "The receiver's URL",
  '--events <patterns>...': 'The types that it gets: "*", exact, or such as "sms.*", with commas between',
  '--description <text>': 'A note for people',
  '--header <header>...': '"Name: value", sent with every attempt; "Name:" removes it. May be repeated',
  '--secret <secret>': 'A whsec_… secret of your own',
  '--max-concurrency <n>': 'The most requests that are open at once',
  '--rate-limit <rate>': 'The most attempts a second, or none',
  '--body <what>': "event, or data to send the event's data without its envelope",
  '--active-from <when>': 'Events published before this time do not match, or none',
  '--signature <scheme>': 'Also sign as github, shopify, stripe or hmac-sha256 do, or none',
  '--signature-secret <secret>': "The receiver's existing secret for that signature",
  '--signature-header <name>': 'The header that carries it',
  '--signature-encoding <encoding>': 'hex or base64, for hmac-sha256',
  '--signature-prefix <text>': 'What comes before it, for hmac-sha256',
};

export const webhooks: CommandSpec = {
  usage: 'webhooks',
  summary: 'Register, change, test and move webhooks',
  commands: [
    {
      usage: 'list',
      summary: 'List or search webhooks',
      options: {
        ...TENANT,
        '-q, --search <text>': 'Text in the id, tenant, URL or description',
        '--failing': 'Only those that are failing',
        '--disabled': 'Only those that are switched off',
        ...PAGING,
      },
      examples: ['webhooks list --failing'],
      load: async () => (await read()).list,
    },
    { usage: 'show <id>', summary: 'Show a webhook', load: async () => (await read()).show },
    {
      usage: 'create [url]',
      aliases: ['add'],
      summary: 'Register a webhook, and print its secret',
      options: {
        '--tenant <name>': 'The customer that it belongs to',
        '--id <id>': 'An id of your own: wh_…',
        ...FIELDS,
        '--disabled': 'Create it switched off',
      },
      examples: [
        "webhooks create https://example.com/hooks --tenant acme --events 'sms.*,invoice.paid'",
        'webhooks create https://example.com/hooks --signature github --signature-secret s3cret --body data',
      ],
      load: async () => (await change()).create,
    },
    {
      usage: 'update <id>',
      summary: 'Change the given fields of a webhook',
      options: FIELDS,
      examples: ['webhooks update wh_123 --url https://example.com/v2/hooks --rate-limit 50'],
      load: async () => (await change()).update,
    },
    { usage: 'enable <id>', summary: 'Switch a webhook on', load: async () => (await change()).enable },
    {
      usage: 'disable <id>',
      summary: 'Switch a webhook off, so that its deliveries go to the dead-letter log',
      load: async () => (await change()).disable,
    },
    {
      usage: 'delete <id>',
      summary: 'Delete a webhook and cancel what waits for it',
      options: YES,
      load: async () => (await change()).remove,
    },
    { usage: 'secret <id>', summary: "Print a webhook's signing secret", load: async () => (await read()).secret },
    {
      usage: 'rotate-secret <id>',
      summary: 'Replace the signing secret',
      options: {
        '--overlap <duration>': 'How long the old secret signs as well (default: 24h)',
        '--secret <secret>': 'The new whsec_… secret, if not a generated one',
      },
      load: async () => (await change()).rotateSecret,
    },
    {
      usage: 'test <id>',
      summary: 'Make one attempt with a test event, and show it',
      details: 'Exits with 1 unless the receiver answers 2xx.',
      options: { '--event <type>': "The test event's type", '--data <json>': 'Its data' },
      examples: ['webhooks test wh_123'],
      load: async () => (await import('../webhooks/test-send.ts')).testSend,
    },
    {
      usage: 'recover <id>',
      summary: 'Replay all that a webhook has missed since a time',
      details: 'Covers its undelivered, retrying and pending deliveries, and sends each once.',
      options: { '--since <time>': 'When its trouble began (required)', ...REPLAYING },
      examples: ['webhooks recover wh_123 --since 01:10 --rate-limit 50'],
      load: async () => (await import('../replays/start.ts')).recover,
    },
    {
      usage: 'export',
      summary: 'Write the webhooks as NDJSON, in the form that an import takes',
      options: { ...TENANT, '--secrets': 'Include secrets, header values and URL credentials', ...OUTPUT },
      examples: ['webhooks export --secrets --output webhooks.ndjson'],
      load: async () => (await transfer()).exportWebhooks,
    },
    {
      usage: 'import <file>',
      summary: 'Create or update webhooks from NDJSON or a JSON array',
      details: 'Every webhook is checked before any is changed, and an import can be run twice. - is standard input.',
      options: DRY_RUN,
      examples: ['webhooks import webhooks.ndjson --dry-run'],
      load: async () => (await transfer()).importWebhooks,
    },
  ],
};
