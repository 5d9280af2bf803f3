import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '@hookline/testkit/eventually';
import { withAdmin } from '@hookline/testkit/kafka/admin';
import { startKafka, type TestKafka } from '@hookline/testkit/kafka/start-kafka';
import { openTestLog } from '@hookline/testkit/kafka/test-log';
import { readAll, topicSpec } from '@hookline/testkit/log-contract';

jest.setTimeout(300_000);
const RECOVERY = { timeoutMs: 120_000, intervalMs: 100 };
const PARTITIONS = [0, 1, 2, 3, 4, 5];

let kafka: TestKafka;
const cleanUps = [];
beforeAll(async () => {
  kafka = await startKafka({ brokers: 3 });
});
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});
afterAll(() => kafka?.stop());

async function open() {
  const log = await openTestLog({ brokers: kafka.brokers });
  cleanUps.push(() => log.close());
  return log;
}

/** Writes without a break, and notes what each acknowledged offset holds. */
function startWriting(log, topic: string) {
  const acknowledged = new Map<string, string>();
  let writing = true;
  const writers = [0, 1, 2].map(async () => {
    while (writing) {
      const records = PARTITIONS.map((partition) => ({ topic, partition, value: randomBytes(8) }));
      const offsets = await log.append(records).catch((error) => {
        expect(error.code).toBe('LOG_UNAVAILABLE');
        return [];
      });
      for (const [partition, offset] of offsets.entries()) {
        expect(acknowledged.has(`${partition}@${offset}`)).toBe(false);
        acknowledged.set(`${partition}@${offset}`, records[partition].value.toString('hex'));
      }
      await sleep(20);
    }
  });
  const stop = () => {
    writing = false;
    return Promise.all(writers);
  };
  cleanUps.push(stop);
  return { acknowledged, stop };
}

/** A member that commits all it gets, and notes any offset that does not follow the one before. */
function startReading(log, topic: string, received: Map<string, string>, jumps: string[]) {
  const places = new Map<number, number>();
  const consumer = log.consume({
    group: `${topic}.group`,
    topics: [topic],
    onBatch({ partition, records }) {
      for (const { offset, value } of records) {
        if (offset !== (places.get(partition) ?? offset)) jumps.push(`${partition}@${offset}`);
        places.set(partition, offset + 1);
        received.set(`${partition}@${offset}`, value.toString('hex'));
      }
    },
    onRevoke: ({ partition }) => places.delete(partition),
    onLoss: ({ partition }, from) => jumps.push(`lost ${partition}@${from}`),
  });
  const commit = () => consumer.commit([...places].map(([partition, offset]) => ({ topic, partition, offset })));
  const timer = setInterval(() => commit().catch(() => {}), 1000);
  cleanUps.push(() => clearInterval(timer));
  return { consumer, places, commit };
}

/** Runs `fault` while one process writes and two read, and checks that nothing acknowledged is lost or skipped. */
async function underLoad(fault: (scene: { topic: string; logs: unknown[]; flows(): Promise<unknown> }) => unknown) {
  const logs = [await open(), await open()];
  const spec = topicSpec({ partitions: PARTITIONS.length });
  const topic = spec.name;
  await logs[0].ensureTopics([spec]);
  const [received, jumps] = [new Map<string, string>(), []];
  const readers = logs.map((log) => startReading(log, topic, received, jumps));
  const { acknowledged, stop } = startWriting(logs[0], topic);
  const flows = () => {
    const target = acknowledged.size + 300;
    return eventually(() => {
      expect([...logs, ...readers.map(({ consumer }) => consumer)].map((each) => each.trouble())).toEqual(
        Array(4).fill(undefined),
      );
      expect(Math.min(acknowledged.size, received.size)).toBeGreaterThan(target);
      expect(readers.map(({ places }) => places.size)).toEqual([3, 3]);
    }, RECOVERY);
  };

  await flows();
  await fault({ topic, logs, flows });
  await flows();
  await stop();

  const stored = new Map<string, string>();
  for (const partition of PARTITIONS) {
    for (const { offset, value } of await readAll(logs[1], topic, 0, undefined, partition)) {
      stored.set(`${partition}@${offset}`, value.toString('hex'));
    }
  }
  expect([...acknowledged].filter(([at, value]) => stored.get(at) !== value)).toEqual([]);
  await eventually(() => expect([...stored].filter(([at, value]) => received.get(at) !== value)).toEqual([]), RECOVERY);
  expect(jumps).toEqual([]);
  await Promise.all(readers.map(({ commit }) => commit()));
  const ends = (await logs[0].ranges(topic)).map(({ end }) => end);
  expect(await logs[0].committed(`${topic}.group`, topic)).toEqual(ends);
  await kafka.settled();
}

/** The broker that leads the groups' own topic, so that its loss takes the coordinator too. */
async function coordinator() {
  const [{ leader }] = await kafka.partitions('__consumer_offsets');
  return kafka.nodes.find(({ id }) => id === leader);
}

test('a topic gets three replicas, of which two must have each write', async () => {
  const spec = topicSpec();
  await (await open()).ensureTopics([spec]);
  const resources = [{ type: 2, name: spec.name, configNames: ['min.insync.replicas'] }];
  const described = await withAdmin(kafka.brokers, (admin) => admin.describeConfigs({ resources }));
  expect(described.resources[0].configEntries[0].configValue).toBe('2');
  expect((await kafka.partitions(spec.name))[0].replicas).toHaveLength(3);
});

test('leaders and the coordinator move', () =>
  underLoad(async ({ flows }) => {
    await kafka.moveLeaders();
    await flows();
    await kafka.moveLeaders();
  }));

test('each replica is moved off the broker being read', () => underLoad(({ topic }) => kafka.moveReplicas(topic)));

test('the brokers restart one by one', () =>
  underLoad(async () => {
    for (const node of kafka.nodes) {
      await node.restart('SIGTERM');
      await kafka.settled();
    }
  }));

test('a broker is killed, and work goes on without it', () =>
  underLoad(async ({ flows }) => {
    const node = await coordinator();
    await node.kill();
    await flows();
    await node.start();
  }));

test('a broker falls silent with its sockets open, and work goes on without it', () =>
  underLoad(async ({ flows }) => {
    const node = await coordinator();
    node.freeze();
    await flows().finally(() => node.thaw());
  }));

test('every broker is killed: calls fail in words, and all recovers, in a process started meanwhile too', () =>
  underLoad(async ({ topic, logs: [log] }) => {
    await kafka.killAll();
    const late = await open();
    const down = { code: 'LOG_UNAVAILABLE' };
    await Promise.all([
      expect(late.ensureTopics([topicSpec()])).rejects.toMatchObject(down),
      expect(log.append([{ topic, partition: 0, value: randomBytes(8) }])).rejects.toMatchObject(down),
      expect(readAll(log, topic, 0, 10)).rejects.toMatchObject(down),
    ]);
    await eventually(() => expect(log.trouble()).toContain('cannot reach Kafka'));
    await kafka.startAll();
    await eventually(() => expect(late.trouble()).toBeUndefined(), RECOVERY);
    await eventually(() => late.ensureTopics([topicSpec()]).then(() => true), RECOVERY);
  }));
