import type { CommandSpec } from '../program/spec.ts';
import { SECTIONS, type SettingName } from '../settings/table.ts';

const topic = () => import('../maintenance/topics.ts');

/** What a command needs to open the log itself, without a server. */
const LOG_SETTINGS = [
  ...['dataDir', 'retrySchedule', 'maxEventBytes', 'sources'],
  ...Object.keys(SECTIONS.Kafka ?? {}).filter((name) => name.startsWith('kafka')),
  ...Object.keys(SECTIONS.Topics ?? {}),
] as SettingName[];
const SEALED_LOG_SETTINGS: SettingName[] = ['masterKey', 'previousMasterKeys', ...LOG_SETTINGS];

export const status: CommandSpec = {
  usage: 'status',
  summary: 'Show what waits where and for how long, what is failing and what is held',
  load: async () => (await import('../insight/status.ts')).status,
};

export const sql: CommandSpec = {
  usage: 'sql <query>',
  summary: 'Run one SELECT over the views deliveries, attempts, events and audit',
  details: 'A query of - is read from standard input.',
  options: { '--format <format>': 'table, csv or ndjson (default: table)' },
  examples: ['sql "SELECT status, count() FROM deliveries GROUP BY status"', 'sql - --format csv < report.sql'],
  load: async () => (await import('../insight/sql.ts')).sql,
};

export const topics: CommandSpec = {
  usage: 'topics',
  summary: 'Plan or create the Kafka topics',
  details: 'Both take the settings that serve takes, and need no running server.',
  commands: [
    {
      usage: 'plan',
      summary: 'Print the topics, settings and ACLs that Hookline needs',
      details: "For a cluster where Hookline may not create topics. The output is a shell script of Kafka's own tools.",
      options: {
        '--principal <principal>': 'Who gets the rights (default: User: and the SASL user, else User:hookline)',
      },
      settings: LOG_SETTINGS,
      examples: ['topics plan --principal User:hookline --partitions 24'],
      load: async () => (await topic()).plan,
    },
    {
      usage: 'create',
      summary: 'Create the topics that are missing, and check the others',
      settings: LOG_SETTINGS,
      examples: ['topics create --kafka-brokers kafka-1:9092'],
      load: async () => (await topic()).create,
    },
  ],
};

export const backup: CommandSpec = {
  usage: 'backup <file>',
  summary: 'Save the webhooks, keys, holds and cancellations to a file',
  details:
    'Secrets stay encrypted and keys hashed, so keep the master key too, elsewhere. It reads the log itself: on Kafka ' +
    'at any time, and the embedded log while the server is stopped.',
  settings: LOG_SETTINGS,
  examples: ['backup hookline-backup.ndjson'],
  load: async () => (await import('../maintenance/backup.ts')).backup,
};

export const restore: CommandSpec = {
  usage: 'restore <file>',
  summary: 'Load a backup into a new log',
  details:
    "Run it before the first start, with the backup's master key. It checks the whole file and the key before it " +
    'writes, and refuses a log that holds anything else.',
  settings: SEALED_LOG_SETTINGS,
  examples: ['restore hookline-backup.ndjson'],
  load: async () => (await import('../maintenance/restore.ts')).restore,
};

export const masterKey: CommandSpec = {
  usage: 'master-key',
  summary: 'Make or change the key that encrypts secrets at rest',
  commands: [
    {
      usage: 'generate',
      summary: 'Print a new key for HOOKLINE_MASTER_KEY',
      settings: [],
      examples: ['master-key generate'],
      load: async () => (await import('../maintenance/master-key.ts')).generate,
    },
    {
      usage: 'rotate',
      summary: 'Change the master key without losing a secret',
      details:
        'A key that was generated into the data folder is replaced, while the server is stopped. For a key of your own, ' +
        'give the new one as HOOKLINE_MASTER_KEY and the old one as HOOKLINE_PREVIOUS_MASTER_KEYS.',
      settings: SEALED_LOG_SETTINGS,
      examples: ['master-key rotate'],
      load: async () => (await import('../maintenance/master-key.ts')).rotate,
    },
  ],
};
