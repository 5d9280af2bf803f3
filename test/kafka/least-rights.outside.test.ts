// Needs Java, Maven and openssl: it starts a broker of its own, with TLS, SASL and ACLs.

import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DEFAULT_RETENTION_MS, limits, planTopics, topicNames } from '@hookline/core';
import { aclArguments, kafkaPlan, topicArguments } from '@hookline/log/kafka/plan';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { startKafka, type TestKafka } from '@hookline/testkit/kafka/start-kafka';
import { startReceiver } from '@hookline/testkit/receiver';

jest.setTimeout(300_000);

const PREFIX = 'shop.hooks';
const specs = planTopics(topicNames(PREFIX), {
  partitions: 2,
  scheduleMs: [1000],
  maxEventBytes: limits.eventBytes,
  retentionMs: DEFAULT_RETENTION_MS,
});
const plan = kafkaPlan({ specs, prefix: PREFIX, sourceTopics: ['orders'], replicationFactor: 1 });

let kafka: TestKafka;
let env: Record<string, string>;
const cleanUps = [];

beforeAll(async () => {
  kafka = await startKafka({ secure: true });
  const { saslTls, authority, passwords } = kafka.security;
  const sources = join(dirname(authority.certFile), 'sources.json');
  writeFileSync(sources, JSON.stringify([{ topic: 'orders', event: 'order.created' }]));
  env = {
    HOOKLINE_KAFKA_BROKERS: saslTls,
    HOOKLINE_KAFKA_SSL_CA: authority.certFile,
    HOOKLINE_KAFKA_SASL_MECHANISM: 'scram-sha-512',
    HOOKLINE_KAFKA_SASL_USERNAME: 'hookline',
    HOOKLINE_KAFKA_SASL_PASSWORD: passwords.hookline,
    HOOKLINE_TOPIC_PREFIX: PREFIX,
    HOOKLINE_PARTITIONS: '2',
    HOOKLINE_REPLICATION_FACTOR: '1',
    HOOKLINE_RETRY_SCHEDULE: '1s',
    HOOKLINE_SOURCES: sources,
  };
  for (const acl of plan.acls) await kafka.tool('acls', aclArguments(acl, 'User:hookline'));
});
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
});
afterAll(() => kafka?.stop());

const failsToStart = (changes: object, words: string) =>
  expect(startHookline({ log: 'kafka', env: { ...env, ...changes } })).rejects.toMatchObject({
    exitCode: 1,
    output: expect.stringContaining(words),
  });

test('a wrong password stops the start', () =>
  failsToStart({ HOOKLINE_KAFKA_SASL_PASSWORD: 'wrong' }, 'refused the SASL login'));

test('without its topics, it points to the plan', () => failsToStart({}, 'hookline topics plan'));

test('with exactly the planned topics and rights, it delivers, retries, dead-letters and replays', async () => {
  await kafka.tool('topics', ['--create', '--topic', 'orders']);
  for (const topic of plan.topics) await kafka.tool('topics', topicArguments(topic));
  const receiver = await startReceiver(500);
  cleanUps.push(() => receiver.close());
  const hookline = await startHookline({ log: 'kafka', env });
  cleanUps.push(() => hookline.close());
  const { api } = hookline;
  const statuses = async () => (await api.all('deliveries')).map(({ status }) => status);

  await api.post('webhooks', { url: receiver.url() });
  await api.publish([{ event: 'sms.sent', data: 1 }]);
  await kafka.tool('console-producer', ['--topic', 'orders'], '{"total":10.50}\nnot JSON\n');
  await eventually(async () => expect(await statuses()).toEqual(['undelivered', 'undelivered']));

  receiver.answer(200);
  await api.post('replays', { dlq: { partition: 0, fromOffset: 0 } });
  await eventually(async () => expect(await statuses()).toEqual(['delivered', 'delivered']));
  expect((await hookline.cli(['status'])).code).toBe(0);
  expect(await hookline.stop()).toBe(0);
  expect(hookline.output()).not.toMatch(/does not allow|topic shop\.hooks\.\S+: /);
});
