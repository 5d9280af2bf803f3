import { randomBytes } from 'node:crypto';
import { eventually } from '@hookline/testkit/eventually';
import { deleteRecords, stockClient, withAdmin } from '@hookline/testkit/kafka/admin';
import { openTestLog, sharedBroker } from '@hookline/testkit/kafka/test-log';
import { readAll, topicSpec } from '@hookline/testkit/log-contract';
import { CompressionTypes } from 'kafkajs';
import { Cluster } from '../cluster/cluster.ts';
import { findCoordinator } from '../cluster/offsets.ts';

let log: Awaited<ReturnType<typeof openTestLog>>;
const cleanUps = [];
beforeAll(async () => {
  log = await openTestLog();
});
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));
afterAll(() => log.close());

async function newTopic(partitions = 1) {
  const spec = topicSpec({ partitions });
  await log.ensureTopics([spec]);
  return spec.name;
}
const put = (topic: string, partition: number, ...texts: string[]) =>
  log.append(texts.map((text) => ({ topic, partition, value: Buffer.from(text) })));

function join(topics: string[], more = {}) {
  const seen = { texts: [], next: 0, revoked: [], losses: [] };
  const consumer = log.consume({
    group: `${topics[0]}.group`,
    topics,
    onBatch({ records, next }) {
      seen.texts.push(...records.map(({ value }) => value && String(value)));
      seen.next = next;
    },
    onRevoke: ({ partition }) => seen.revoked.push(partition),
    onLoss: (_, from, to) => seen.losses.push([from, to]),
    ...more,
  });
  cleanUps.push(() => consumer.close());
  return Object.assign(seen, { consumer, sees: (texts) => eventually(() => expect(seen.texts).toEqual(texts)) });
}

async function stockProducer(options = {}) {
  const producer = stockClient(sharedBroker()).producer({
    createPartitioner:
      () =>
      ({ message }) =>
        message.partition ?? 0,
    ...options,
  });
  cleanUps.push(() => producer.disconnect());
  await producer.connect();
  return producer;
}

test('reads only what is committed of overlapping transactions, and moves past the rest', async () => {
  const topic = await newTopic();
  const producers = await Promise.all([1, 2, 3].map((n) => stockProducer({ transactionalId: `${topic}.${n}` })));
  const [long, short, kept] = await Promise.all(producers.map((producer) => producer.transaction()));
  const send = (transaction, ...values) => transaction.send({ topic, messages: values.map((value) => ({ value })) });
  await put(topic, 0, 'before');
  await send(long, 'aborted');
  await send(short, 'aborted');
  await send(kept, 'committed', null);
  await short.abort();
  await kept.commit();
  for (let fetches = 0; fetches < 3; fetches++) await send(long, randomBytes(900_000));

  const member = join([topic]);
  await member.sees(['before']);
  expect(await log.ranges(topic)).toEqual([{ partition: 0, start: 0, end: 1 }]);
  await long.abort();
  await eventually(() => expect(member.next).toBe(11));
  expect(member.texts).toEqual(['before', 'committed', null]);
  expect((await readAll(log, topic)).map(({ offset }) => offset)).toEqual([0, 3, 4]);
});

test('a batch over the cap stops its own partition, in words, and no other', async () => {
  const topic = await newTopic(2);
  await put(topic, 0, 'before');
  const messages = Array(65).fill({ partition: 0, value: Buffer.alloc(1024 * 1024) });
  await (await stockProducer()).send({ topic, messages, compression: CompressionTypes.GZIP });
  await put(topic, 0, 'after');

  const member = join([topic]);
  const words = `offset 1 of ${topic}, partition 0: it expands to more than 67108864 bytes`;
  await eventually(() => expect(member.consumer.trouble()).toContain(words));
  await put(topic, 1, 'beside');
  await member.sees(['before', 'beside']);
  expect(log.trouble()).toBeUndefined();

  await deleteRecords(sharedBroker(), topic, 0, 66);
  await member.sees(['before', 'beside', 'after']);
  expect([member.consumer.trouble(), member.losses]).toEqual([undefined, [[1, 66]]]);
});

test('tells a group what retention took from it, but not a group that is new', async () => {
  const topic = await newTopic();
  await put(topic, 0, 'a', 'b', 'c', 'd');
  const first = join([topic]);
  await first.sees(['a', 'b', 'c', 'd']);
  await first.consumer.commit([{ topic, partition: 0, offset: 1 }]);
  await first.consumer.close();
  await deleteRecords(sharedBroker(), topic, 0, 3);

  const members = [join([topic]), join([topic], { group: `${topic}.new` })];
  for (const member of members) await member.sees(['d']);
  expect(members.map(({ losses }) => losses)).toEqual([[[1, 3]], []]);
  expect((await readAll(log, topic, 0, 99)).map(({ offset }) => offset)).toEqual([3]);
});

test('starts again from the first record when its offset is past the end', async () => {
  const topic = await newTopic();
  await put(topic, 0, 'a');
  await join([topic], { startAt: () => 50 }).sees(['a']);
});

test('waits for a topic that does not exist while it reads the others, and takes in added partitions', async () => {
  const [topic, later] = [await newTopic(), topicSpec()];
  await put(topic, 0, 'a');
  const member = join([topic, later.name]);
  await member.sees(['a']);
  expect(member.consumer.trouble()).toBe(`Kafka has no topic ${later.name}`);

  await log.ensureTopics([later]);
  await withAdmin(sharedBroker(), (admin) => admin.createPartitions({ topicPartitions: [{ topic, count: 2 }] }));
  await Promise.all([put(later.name, 0, 'b'), put(topic, 1, 'b')]);
  await member.sees(['a', 'b', 'b']);
  expect([member.consumer.trouble(), member.revoked]).toEqual([undefined, []]);
});

test('a partition that stays keeps its place and its pause through a rebalance', async () => {
  const topic = await newTopic(2);
  await Promise.all([put(topic, 0, 'old'), put(topic, 1, 'old')]);
  const first = join([topic]);
  await first.sees(['old', 'old']);
  for (const partition of [0, 1]) first.consumer.pause({ topic, partition });
  await Promise.all([put(topic, 0, 'new'), put(topic, 1, 'new')]);

  await join([topic]).sees(['old', 'new']);
  await eventually(() => expect(first.revoked).toHaveLength(1));
  expect(first.texts).toEqual(['old', 'old']);
  for (const partition of [0, 1]) first.consumer.resume({ topic, partition });
  await first.sees(['old', 'old', 'new']);
});

test('a member that the group has expelled drops its work, and starts again at the committed offset', async () => {
  const topic = await newTopic();
  const groupId = `${topic}.group`;
  await put(topic, 0, 'a', 'b');
  const member = join([topic]);
  await member.sees(['a', 'b']);
  await member.consumer.commit([{ topic, partition: 0, offset: 1 }]);
  member.consumer.pause({ topic, partition: 0 });

  const { groups } = await withAdmin(sharedBroker(), (admin) => admin.describeGroups([groupId]));
  const cluster = new Cluster({ brokers: sharedBroker().split(',') });
  cleanUps.push(() => cluster.close());
  const coordinator = cluster.connection('test', await findCoordinator(cluster, groupId));
  await coordinator.call('LeaveGroup', { groupId, memberId: groups[0].members[0].memberId });

  await member.consumer.commit([{ topic, partition: 0, offset: 2 }]);
  await member.sees(['a', 'b', 'b']);
  expect(member.revoked).toEqual([0]);
  expect(await log.committed(groupId, topic)).toEqual([1]);
});

test('a partition that is paused at each batch comes whole and in order, beside an idle one', async () => {
  const topic = await newTopic(2);
  const values = Array.from({ length: 60 }, (_, n) => String(n).padEnd(200_000));
  const offsets = [];
  const { consumer } = join([topic], {
    onBatch(batch) {
      offsets.push(...batch.records.map(({ offset }) => offset));
      consumer.pause(batch);
      setTimeout(() => consumer.resume(batch), offsets.length % 3);
    },
  });
  for (let from = 0; from < values.length; from += 15) await put(topic, 0, ...values.slice(from, from + 15));
  await eventually(() => expect(offsets).toEqual([...values.keys()]));
});
