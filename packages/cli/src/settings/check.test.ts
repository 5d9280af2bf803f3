import { randomBytes } from 'node:crypto';
import { needsOf } from '../serve/needs.ts';
import { checkSettings } from './check.ts';
import { gatherSettings } from './gather.ts';
import { mistypedSettings } from './mistyped.ts';

const read = (variables, flags = {}) => {
  const named = Object.entries(variables).map(([name, text]) => [`HOOKLINE_${name}`, text]);
  return checkSettings(gatherSettings(flags, Object.fromEntries(named)));
};
const KAFKA = { KAFKA_BROKERS: 'kafka.test:9092', MASTER_KEY: randomBytes(32).toString('base64') };

test('the defaults are the documented ones, and empty means unset', () => {
  expect(read({ PORT: '', TIMEOUT: '  ' })).toMatchObject({
    host: '127.0.0.1',
    port: 8420,
    timeout: 10_000,
    alertAfter: 300_000,
    retrySchedule: [30_000, 120_000, 600_000, 3_600_000, 21_600_000],
    maxEventBytes: 1024 * 1024,
    allowHttp: false,
    allowNetworks: undefined,
    kafkaBrokers: undefined,
    topicPrefix: 'hookline',
  });
});

test('a flag wins over a variable, and a fault is named as it was given', () => {
  expect(read({ PORT: '1' }, { port: '2', allowHttp: true })).toMatchObject({ port: 2, allowHttp: true });
  expect(() => read({}, { port: 'x' })).toThrow('--port must be a whole number');
});

test.each([
  ['ROLES', ' API, Router,', 'roles', ['api', 'router']],
  ['RETRY_SCHEDULE', '1S, 1s ,1h30m', 'retrySchedule', [1000, 1000, 5_400_000]],
  ['ALLOW_HTTP', 'YES', 'allowHttp', true],
  ['ALLOW_HTTP', '0', 'allowHttp', false],
  ['MAX_EVENT_BYTES', '256 KiB', 'maxEventBytes', 262_144],
  ['MAX_EVENT_BYTES', '2048', 'maxEventBytes', 2048],
  ['KAFKA_BROKERS', 'PLAINTEXT://a.test:9092, [::1]:9093', 'kafkaBrokers', ['a.test:9092', '[::1]:9093']],
  ['HOST', '[::1]', 'host', '::1'],
  ['PUBLIC_URL', 'https://hooks.test/', 'publicUrl', 'https://hooks.test'],
])('%s=%s is understood', (name, text, field, value) => {
  expect(read({ [name]: text })[field]).toEqual(value);
});

test.each([
  ['PORT', '70000'],
  ['HOST', 'localhost:8420'],
  ['TIMEOUT', '10'],
  ['RETRY_SCHEDULE', '30s,soon'],
  ['RETRY_SCHEDULE', ','],
  ['RETRY_SCHEDULE', '0s'],
  ['ROLES', 'api,sender'],
  ['ALLOW_HTTP', 'maybe'],
  ['ALLOW_NETWORKS', '10.0.0.0/33'],
  ['MAX_EVENT_BYTES', '1GB'],
  ['KAFKA_BROKERS', 'kafka.test'],
  ['KAFKA_SSL_CA', '/no/such/file.pem'],
  ['KAFKA_SASL_USERNAME', 'alone'],
  ['SOURCES', 'without-kafka.json'],
  ['TOPIC_PREFIX', 'a b'],
  ['HISTORY_BODY_RETENTION', '400d'],
])('%s=%s is refused in one line that names it', (name, text) => {
  expect(() => read({ [name]: text })).toThrow(new RegExp(`^HOOKLINE_${name}[^\\n]*$`));
});

test.each([
  ['MASTER_KEY', 'hunter2'],
  ['PREVIOUS_MASTER_KEYS', 'hunter2'],
  ['API_KEY', 'hunter2 x'],
  ['CLICKHOUSE_URL', 'clickhouse://me:hunter2@db.test'],
])('a bad %s is not repeated', (name, text) => {
  expect(() => read({ [name]: text })).toThrow(new RegExp(`^HOOKLINE_${name}(?!.*hunter2)`));
});

test('a mistyped name gets a warning, and the variables of Kubernetes get none', () => {
  const variables = { HOOKLINE_KAFKA_BROKER: 'x', HOOKLINE_PORT: '1', HOOKLINE_API_SERVICE_HOST: 'x', PATH: 'x' };
  expect(mistypedSettings(variables)).toEqual([expect.stringMatching(/_BROKER is not.*HOOKLINE_KAFKA_BROKERS\?/)]);
});

test.each([
  ['api', '', ['api', 'recorder', 'replayer'], 'embedded', true],
  ['replayer', '', ['replayer', 'recorder'], 'embedded', true],
  ['router,dispatcher', '', ['router', 'dispatcher'], undefined, false],
  ['dispatcher', 'http://db.test', ['dispatcher'], 'server', false],
  ['scheduler', 'http://db.test', ['scheduler'], undefined, false],
  ['api', 'http://db.test', ['api'], 'server', true],
])(
  'on Kafka, the roles %s with ClickHouse at "%s" open what they need',
  (ROLES, CLICKHOUSE_URL, roles, history, folder) => {
    expect(needsOf(read({ ...KAFKA, ROLES, CLICKHOUSE_URL }))).toEqual({ roles: new Set(roles), history, folder });
  },
);

test('the embedded log needs every role, and Kafka a master key', () => {
  expect(() => needsOf(read({ ROLES: 'api,router' }))).toThrow('leaves out dispatcher, scheduler, and');
  expect(() => needsOf(read({ ...KAFKA, MASTER_KEY: '' }))).toThrow('HOOKLINE_MASTER_KEY is required');
});
