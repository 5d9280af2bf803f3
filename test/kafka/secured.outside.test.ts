// Needs Java, Maven, openssl and kcat: it starts a broker of its own, with TLS, SASL and ACLs.

import { spawnSync } from 'node:child_process';
import { eventually } from '@hookline/testkit/eventually';
import { startKafka, type TestKafka } from '@hookline/testkit/kafka/start-kafka';
import { openTestLog } from '@hookline/testkit/kafka/test-log';
import { readAll, topicSpec } from '@hookline/testkit/log-contract';

jest.setTimeout(240_000);

/** The broker makes each SASL connection log in again within this time. */
const LOGIN_MS = 3000;

let kafka: TestKafka;
const logs = [];
beforeAll(async () => {
  kafka = await startKafka({ secure: true, settings: { 'connections.max.reauth.ms': LOGIN_MS } });
});
afterEach(() => Promise.all(logs.splice(0).map((log) => log.close())));
afterAll(() => kafka?.stop());

async function open(broker: string, options = {}) {
  const log = await openTestLog({ brokers: [broker], ...options });
  logs.push(log);
  return log;
}
const trusting = () => ({ ca: kafka.security.authority.cert });
const login = (mechanism: string, username = 'admin', password = kafka.security.passwords[username]) => ({
  sasl: { mechanism, username, password },
});

async function carriesRecords(log, { forMs = 0 } = {}) {
  const spec = topicSpec();
  const at = { topic: spec.name, partition: 0 };
  await log.ensureTopics([spec]);
  let [sent, next] = [0, 0];
  const consumer = log.consume({
    group: spec.name,
    topics: [spec.name],
    onBatch: (batch) => {
      next = batch.next;
    },
    onRevoke() {},
  });
  const until = Date.now() + forMs;
  do {
    expect(await log.append([{ ...at, value: Buffer.alloc(100_000) }])).toEqual([sent++]);
    await eventually(() => expect(next).toBe(sent));
  } while (Date.now() < until);
  await consumer.commit([{ ...at, offset: sent }]);
  expect(await log.committed(spec.name, spec.name)).toEqual([sent]);
}

const refused = async (log, code: string, words: string | RegExp) => {
  const failure = await log.ensureTopics([topicSpec()]).catch((error) => error);
  expect(failure).toMatchObject({ code, message: expect.stringMatching(words) });
  return failure;
};

describe('connects', () => {
  test('with TLS', async () => carriesRecords(await open(kafka.security.tls, { ssl: trusting() })));

  test('with mutual TLS', async () => {
    const { cert, key } = kafka.security.client;
    await carriesRecords(await open(kafka.security.mutualTls, { ssl: { ...trusting(), cert, key } }));
  });

  test.each(['plain', 'scram-sha-256', 'scram-sha-512'])('with SASL %s, over TLS or not', async (mechanism) => {
    await carriesRecords(await open(kafka.security.sasl, login(mechanism)));
    await carriesRecords(await open(kafka.security.saslTls, { ...login(mechanism), ssl: trusting() }));
  });

  test('for longer than a login lasts', async () =>
    carriesRecords(await open(kafka.security.sasl, login('scram-sha-256')), { forMs: 1.5 * LOGIN_MS }));
});

describe('says what is wrong with', () => {
  test.each(['plain', 'scram-sha-512'])('a wrong %s password, without showing it', async (mechanism) => {
    const log = await open(kafka.security.sasl, login(mechanism, 'admin', 'not-this-one'));
    const { message } = await refused(log, 'KAFKA_AUTHENTICATION', 'refused the SASL login');
    expect([message, log.trouble(), ...log.logged].join()).not.toContain('not-this-one');
  });

  test('SASL on a listener that has none', async () =>
    refused(await open(kafka.brokers[0], login('plain')), 'KAFKA_AUTHENTICATION', 'SASL'));

  test('an authority that it does not trust', async () =>
    refused(await open(kafka.security.tls, { ssl: {} }), 'KAFKA_TLS', /verify|self-signed/));

  test('a certificate for another name', async () => {
    const log = await open(kafka.security.tls.replace('127.0.0.1', 'localhost'), { ssl: trusting() });
    await refused(log, 'KAFKA_TLS', 'localhost');
  });

  test('a missing client certificate', async () =>
    refused(await open(kafka.security.mutualTls, { ssl: trusting() }), 'KAFKA_TLS', 'certificate'));

  test("a key that is not its certificate's", async () => {
    const ssl = { ...trusting(), cert: kafka.security.client.cert, key: kafka.security.authority.key };
    await refused(await open(kafka.security.mutualTls, { ssl }), 'KAFKA_TLS', 'mismatch');
  });

  test('TLS or SASL that is missing or not wanted, which looks like a broker that is stopping', async () => {
    await refused(await open(kafka.security.tls), 'LOG_UNAVAILABLE', 'expects TLS');
    await refused(await open(kafka.security.sasl), 'LOG_UNAVAILABLE', 'TLS or SASL');
    await refused(await open(kafka.brokers[0], { ssl: trusting() }), 'LOG_UNAVAILABLE', 'TLS');
  });

  test('a user without rights', async () => {
    const log = await open(kafka.security.sasl, login('plain', 'hookline'));
    await refused(log, 'KAFKA_DENIED', 'hookline topics plan');
    const consumer = log.consume({ group: 'theirs', topics: [], onBatch() {}, onRevoke() {} });
    await eventually(() => expect(consumer.trouble()).toContain('does not allow this user to use the consumer group'));
  });
});

test.each(['gzip', 'snappy', 'lz4', 'zstd'])("reads Java's and librdkafka's %s batches", async (codec) => {
  const log = await open(kafka.brokers[0]);
  const spec = topicSpec();
  await log.ensureTopics([spec]);
  const lines = Array.from({ length: 2000 }, (_, n) => `{"n":${n},"text":"${'ሰላም 🌍'.repeat(n % 90)}"}`);
  const input = `${lines.join('\n')}\n`;
  await kafka.tool('console-producer', ['--topic', spec.name, '--compression-codec', codec], input);
  const kcat = spawnSync('kcat', ['-P', '-b', kafka.brokers[0], '-t', spec.name, '-z', codec], { input });
  expect([kcat.error, kcat.status]).toEqual([undefined, 0]);
  expect((await readAll(log, spec.name)).map(({ value }) => String(value))).toEqual([...lines, ...lines]);
});
