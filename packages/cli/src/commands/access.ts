import type { CommandSpec } from '../program/spec.ts';
import { PAGING, TENANT, WINDOW } from './shared-options.ts';

const key = () => import('../access/keys.ts');
const link = () => import('../access/links.ts');
const LIFETIME = { '--expires-in <duration>': 'How long the link works (default: 1h)' };

export const keys: CommandSpec = {
  usage: 'keys',
  summary: 'Make and revoke API keys',
  commands: [
    { usage: 'list', summary: 'List keys', options: PAGING, load: async () => (await key()).list },
    { usage: 'show [id]', summary: 'Show a key; without an id, the one in use', load: async () => (await key()).show },
    {
      usage: 'create',
      aliases: ['add'],
      summary: 'Make a key, and print it this once',
      options: {
        '--scope <scope>': 'admin, publish, read or tenant (required)',
        '--tenant <name>': 'Required for the scope tenant, and optional for publish',
        '--description <text>': 'A note for people',
        '--expires <when>': 'When it stops working: 30d, or a time',
      },
      examples: [
        'keys create --scope publish --description billing',
        'keys create --scope tenant --tenant acme --expires 90d',
      ],
      load: async () => (await key()).create,
    },
    {
      usage: 'revoke <id>',
      aliases: ['delete'],
      summary: 'Revoke a key, in every process',
      load: async () => (await key()).revoke,
    },
  ],
};

export const dashboard: CommandSpec = {
  usage: 'dashboard',
  summary: 'Print a short-lived link that opens the dashboard as an admin',
  options: LIFETIME,
  load: async () => (await link()).signInLink,
};

export const portalLink: CommandSpec = {
  usage: 'portal-link <tenant>',
  summary: 'Print a link that opens the dashboard as a tenant',
  options: LIFETIME,
  examples: ['portal-link acme --expires-in 15m'],
  load: async () => (await link()).portalLink,
};

export const audit: CommandSpec = {
  usage: 'audit',
  summary: 'List who changed what',
  options: {
    ...TENANT,
    '--action <action>': 'Such as webhook.create',
    '--key-id <id>': 'Only what this key asked for',
    '--subject <id>': 'Only what concerns this webhook, replay, hold or key',
    ...WINDOW,
    ...PAGING,
  },
  examples: ['audit --subject wh_123', 'audit --from yesterday'],
  load: async () => (await import('../access/audit.ts')).audit,
};
