import { DAY } from '@hookline/core';
import { eventually } from '@hookline/testkit/eventually';
import { withAdmin } from '@hookline/testkit/kafka/admin';
import { freePorts } from '@hookline/testkit/kafka/start-kafka';
import { openTestLog, sharedBroker } from '@hookline/testkit/kafka/test-log';
import { readAll, topicSpec } from '@hookline/testkit/log-contract';
import { planTopic } from './plan.ts';

const logs = [];
async function open(options?) {
  const log = await openTestLog(options);
  logs.push(log);
  return log;
}
afterEach(() => Promise.all(logs.splice(0).map((log) => log.close())));

/** A topic that someone else made: as planned, but for `changes`. */
async function existing(changes: object, more = {}) {
  const spec = topicSpec(more);
  const settings = { ...planTopic(spec, 1).settings, ...changes };
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
  const topics = [{ topic: spec.name, numPartitions: 1, configEntries }];
  await withAdmin(sharedBroker(), (admin) => admin.createTopics({ topics, waitForLeaders: false }));
  return spec;
}

test('several processes create the same topics at once, with the settings that keep records', async () => {
  const specs = [topicSpec({ partitions: 3, retention: { ms: 7 * DAY } }), topicSpec({ retention: 'compact' })];
  const all = await Promise.all([open(), open(), open()]);
  await Promise.all(all.map((log) => log.ensureTopics(specs)));
  expect(all.map((log) => log.partitionCount(specs[0].name))).toEqual([3, 3, 3]);
  expect(all.flatMap((log) => log.logged)).toEqual([]);

  const settingsOf = async ({ name }) => {
    const asked = { resources: [{ type: 2, name }] };
    const { resources } = await withAdmin(sharedBroker(), (admin) => admin.describeConfigs(asked));
    return Object.fromEntries(resources[0].configEntries.map((entry) => [entry.configName, entry.configValue]));
  };
  expect(await settingsOf(specs[0])).toMatchObject({
    'retention.ms': '604800000',
    'max.message.bytes': '2097152',
    'message.timestamp.type': 'LogAppendTime',
  });
  expect(await settingsOf(specs[1])).toMatchObject({ 'cleanup.policy': 'compact' });
});

test.each([
  ['cleanup.policy', 'compact', {}],
  ['cleanup.policy', 'compact,delete', {}],
  ['cleanup.policy', 'delete', { retention: 'compact' }],
  ['cleanup.policy', 'compact,delete', { retention: 'compact' }],
  ['retention.ms', '3600000', {}],
  ['retention.bytes', '1000000000', {}],
  ['max.message.bytes', '1048588', {}],
  ['unclean.leader.election.enable', 'true', {}],
])('refuses a topic whose %s is %s (%j)', async (setting, value, more) => {
  const spec = await existing({ [setting]: value }, more);
  await expect((await open()).ensureTopics([spec])).rejects.toMatchObject({
    code: 'TOPIC_REFUSED',
    message: expect.stringContaining(`${spec.name} could lose deliveries: ${setting} is ${value} and must be`),
  });
});

test('takes a safe topic as it is, and says how it differs', async () => {
  const spec = await existing({ 'retention.ms': '-1', 'message.timestamp.type': 'CreateTime' });
  const log = await open({ createTopics: false });
  await log.ensureTopics([spec]);
  expect(log.logged).toEqual([expect.stringContaining('CreateTime'), expect.stringContaining('retention.ms is -1')]);
});

test('fits its batches to a topic that takes only small ones', async () => {
  const spec = await existing({ 'max.message.bytes': '10000' }, { minRecordBytes: 10_000 });
  const log = await open();
  await log.ensureTopics([spec]);
  const values = Array.from({ length: 40 }, (_, n) => String(n).padEnd(3000));
  await log.append(values.map((text) => ({ topic: spec.name, partition: 0, value: Buffer.from(text) })));
  expect((await readAll(log, spec.name)).map(({ value }) => String(value))).toEqual(values);
});

test('names a missing topic that it may not create, and a replication that the cluster cannot give', async () => {
  const spec = topicSpec();
  await expect((await open({ createTopics: false })).ensureTopics([spec])).rejects.toThrow(`Kafka lacks ${spec.name}`);
  await expect((await open({ replicationFactor: 9 })).ensureTopics([spec])).rejects.toMatchObject({
    code: 'KAFKA_REFUSED',
    message: expect.stringMatching(/replication factor/i),
  });
});

test('says that Kafka is down, and needs only one of its brokers', async () => {
  const closed = `127.0.0.1:${await freePorts(1)}`;
  const log = await open({ brokers: [closed] });
  const down = { code: 'LOG_UNAVAILABLE', message: expect.stringContaining(`cannot reach Kafka at ${closed}`) };
  await expect(log.ensureTopics([topicSpec()])).rejects.toMatchObject(down);
  await expect(log.append([{ topic: 'any', partition: 0, value: null }])).rejects.toMatchObject(down);
  expect(log.trouble()).toContain('ECONNREFUSED');
  const consumer = log.consume({ group: 'any', topics: ['any'], onBatch() {}, onRevoke() {} });
  await eventually(() => expect(consumer.trouble()).toContain('cannot reach Kafka'));

  const partly = await open({ brokers: [closed, sharedBroker()] });
  await partly.ensureTopics([topicSpec()]);
  expect(partly.trouble()).toBeUndefined();
});

test.each(['localhost', 'kafka://host:9092', 'host:99999', ''])('refuses the broker address "%s"', async (address) => {
  await expect(open({ brokers: [address] })).rejects.toThrow('is not host:port');
});
