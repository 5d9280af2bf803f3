import { DEFAULT_SCHEDULE_MS } from '@hookline/core/attempts/outcome';
import { DAY, formatDuration } from '@hookline/core/duration';
import { limits } from '@hookline/core/limits';
import { DEFAULT_RETENTION_MS } from '@hookline/core/topics/topics';
import type { Kind } from './kinds.ts';

/** One setting. Its variable, its flag, its help and its row in the manual all come from here. */
export interface Setting {
  kind: Kind;
  /** Spelled as a user would set it. */
  default?: string;
  /** What holds when there is no default and it is not set. */
  unset?: string;
  about: string;
}

const retention = (what: string, keepMs: number) =>
  ({ kind: 'retention', default: formatDuration(keepMs), about: `How long ${what}` }) as const;

const server = {
  host: { kind: 'host', default: '127.0.0.1', about: 'The address to listen on; `0.0.0.0` for every interface' },
  port: {
    kind: 'port',
    default: '8420',
    about: 'The port of the API, dashboard, health and metrics; 0 for a free one',
  },
  publicUrl: {
    kind: 'url',
    unset: 'the address of the request',
    about: 'Where browsers reach the dashboard, for links',
  },
  dataDir: { kind: 'path', default: './.hookline', about: 'The folder of the embedded stores and generated keys' },
  roles: { kind: 'roles', default: 'all', about: 'Any of `api,router,dispatcher,scheduler,recorder,replayer`' },
  logLevel: { kind: 'level', default: 'info', about: '`debug`, `info`, `warn`, `error` or `silent`' },
  logFormat: { kind: 'format', unset: '`text` on a terminal, else `json`', about: '`json` or `text`' },
  stopTimeout: {
    kind: 'duration',
    unset: 'the timeout and 15 s',
    about: 'How long a stop may take to finish its work',
  },
} as const;

const keys = {
  apiKey: { kind: 'key', unset: 'generated into the data folder', about: 'The admin key' },
  masterKey: {
    kind: 'masterKey',
    unset: 'generated when embedded; required with Kafka',
    about: 'Encrypts secrets at rest: 32 bytes in base64, as from `openssl rand -base64 32`',
  },
  previousMasterKeys: { kind: 'masterKeys', about: 'Keys that the master key replaces, with commas between' },
} as const;

const delivery = {
  retrySchedule: {
    kind: 'schedule',
    default: DEFAULT_SCHEDULE_MS.map((ms) => formatDuration(ms)).join(),
    about: 'The delays between attempts',
  },
  timeout: { kind: 'timeout', default: '10s', about: "An attempt's one deadline, over DNS, connect, TLS and answer" },
  alertAfter: { kind: 'duration', default: '5m', about: 'How long every attempt must fail before an alert is raised' },
  maxEventBytes: {
    kind: 'size',
    default: `${limits.eventBytes / 2 ** 20}MB`,
    about: 'The largest event, from 1KB to 8MB',
  },
  allowNetworks: {
    kind: 'networks',
    about: 'Private CIDRs that webhooks may reach; `acme=10.1.0.0/16` opens one to that tenant alone',
  },
  allowHttp: { kind: 'boolean', default: 'false', about: 'Allow plain `http` to public addresses too' },
  proxyUrl: { kind: 'url', about: 'An HTTP proxy that every attempt goes through' },
  extraCa: { kind: 'pem', about: "Certificate authorities to trust for receivers, beside Node's own" },
  dnsServers: { kind: 'list', unset: "the system's", about: "Name servers for receivers' names, with commas between" },
  maxSockets: {
    kind: 'count',
    unset: 'from the limit on open files',
    about: 'The most attempts that are open at once',
  },
} as const;

const kafka = {
  kafkaBrokers: { kind: 'brokers', unset: 'the embedded log', about: '`host:port,…` of the cluster' },
  kafkaSsl: { kind: 'boolean', unset: 'on when a CA or certificate is set', about: 'Connect with TLS' },
  kafkaSslCa: { kind: 'pem', about: "The authority that signed the brokers' certificates" },
  kafkaSslCert: { kind: 'pem', about: "Hookline's own certificate, for mutual TLS" },
  kafkaSslKey: { kind: 'pem', about: "That certificate's private key" },
  kafkaSaslMechanism: { kind: 'mechanism', about: '`plain`, `scram-sha-256` or `scram-sha-512`' },
  kafkaSaslUsername: { kind: 'text', about: 'The SASL user' },
  kafkaSaslPassword: { kind: 'password', about: "That user's password" },
  sources: { kind: 'path', about: 'A JSON file that turns existing topics into events' },
  schemaRegistryUrl: { kind: 'url', about: 'A Confluent-compatible schema registry' },
  schemaRegistryUsername: { kind: 'text', about: "The registry's user or API key, unless it stands in the URL" },
  schemaRegistryPassword: { kind: 'password', about: "That user's password" },
} as const;

const topics = {
  topicPrefix: { kind: 'prefix', default: 'hookline', about: 'The prefix of topics and consumer groups' },
  createTopics: { kind: 'boolean', default: 'true', about: 'Create the Kafka topics that are missing' },
  partitions: {
    kind: 'count',
    unset: '6 on Kafka, 2 embedded',
    about: 'Partitions of a new `events` or `deliveries` topic',
  },
  replicationFactor: { kind: 'count', unset: 'one for each broker, up to 3', about: 'Replicas of a new Kafka topic' },
  eventsRetention: retention('`events` keeps a record', DEFAULT_RETENTION_MS.events),
  deliveriesRetention: retention('`deliveries` and `backlog` keep a record', DEFAULT_RETENTION_MS.deliveries),
  retryRetention: retention(
    '`wait` and the retry topics keep a record; at least twice their delay',
    DEFAULT_RETENTION_MS.retry,
  ),
  attemptsRetention: retention('`attempts` keeps a record on its way to history', DEFAULT_RETENTION_MS.attempts),
  dlqRetention: retention('`dlq` keeps a dead letter', DEFAULT_RETENTION_MS.dlq),
  invalidRetention: retention('`invalid` keeps a record', DEFAULT_RETENTION_MS.invalid),
} as const;

const history = {
  clickhouseUrl: {
    kind: 'url',
    unset: 'embedded ClickHouse',
    about: "A server's HTTP URL, with credentials and database",
  },
  historyBodyRetention: retention("history keeps events' bodies and receivers' answers", 30 * DAY),
  historyRowRetention: retention('history keeps everything else', 396 * DAY),
} as const;

const client = {
  url: { kind: 'url', unset: 'the local server, else `http://127.0.0.1:8420`', about: 'Where commands find the API' },
} as const;

export const SECTIONS: Record<string, Record<string, Setting>> = {
  Server: server,
  Keys: keys,
  Delivery: delivery,
  Kafka: kafka,
  Topics: topics,
  History: history,
  'Command line': client,
};

export const SETTINGS = { ...server, ...keys, ...delivery, ...kafka, ...topics, ...history, ...client };
export type SettingName = keyof typeof SETTINGS;
export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

export const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
export const variableOf = (name: string): string => `HOOKLINE_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
