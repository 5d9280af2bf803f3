import { randomUUID } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { DAY, type TopicSpec } from '@hookline/core';
import type { Batch, ConsumeOptions, Consumer, Log, LogRecord } from '@hookline/log';
import { eventually } from './eventually.ts';

const MB = 1024 * 1024;
const textsOf = (records: LogRecord[]) => records.map(({ value }) => String(value));
const numbers = (count: number, from = 0) => Array.from({ length: count }, (_, index) => String(from + index));

/** A topic that no other test uses. */
export const topicSpec = (more: Partial<TopicSpec> = {}): TopicSpec => ({
  name: `contract-${randomUUID()}`,
  partitions: 1,
  retention: { ms: DAY },
  minRetentionMs: DAY,
  maxRecordBytes: 2 * MB,
  minRecordBytes: 2 * MB,
  queue: false,
  ...more,
});

export async function readAll(log: Log, topic: string, from = 0, to?: number, partition = 0) {
  const records: LogRecord[] = [];
  const end = to ?? (await log.ranges(topic))[partition].end;
  for await (const batch of log.read({ topic, partition }, from, end)) records.push(...batch.records);
  return records;
}

/** What every adapter of the `Log` port does. `open` is called once, for a log on the system's clock. */
export function describeLogContract(name: string, open: () => Log | Promise<Log>) {
  describe(`the log contract: ${name}`, () => {
    let log: Log;
    const consumers: Consumer[] = [];
    beforeAll(async () => {
      log = await open();
    });
    afterEach(() => Promise.all(consumers.splice(0).map((consumer) => consumer.close())));
    afterAll(() => log.close());

    const newTopic = async (more?: Partial<TopicSpec>) => {
      const spec = topicSpec(more);
      await log.ensureTopics([spec]);
      return spec.name;
    };
    const put = (topic: string, texts: string[], partition = 0) =>
      log.append(texts.map((text) => ({ topic, partition, value: Buffer.from(text) })));
    const join = (topics: string[], more: Partial<ConsumeOptions> = {}) => {
      /** Of the partitions that it has not lost since. */
      let batches: Batch[] = [];
      const consumer = log.consume({
        group: `${topics[0]}.group`,
        topics,
        onBatch: (batch) => batches.push(batch),
        onRevoke: (at) => {
          batches = batches.filter(({ topic, partition }) => topic !== at.topic || partition !== at.partition);
        },
        ...more,
      });
      consumers.push(consumer);
      const texts = () => textsOf(batches.flatMap(({ records }) => records));
      const sees = (expected: string[]) => eventually(() => expect(texts().sort()).toEqual([...expected].sort()));
      return { consumer, texts, sees, batches: () => batches };
    };

    test('creates a topic once, and keeps its records when asked again', async () => {
      const spec = topicSpec({ partitions: 2 });
      await log.ensureTopics([spec]);
      await put(spec.name, ['a', 'b'], 1);
      await log.ensureTopics([spec]);
      expect(await log.listTopics()).toContain(spec.name);
      expect(log.partitionCount(spec.name)).toBe(2);
      expect(await log.ranges(spec.name)).toEqual([
        { partition: 0, start: 0, end: 0 },
        { partition: 1, start: 0, end: 2 },
      ]);
      expect(log.trouble()).toBeUndefined();
    });

    test('keeps the partition count of an existing topic, or refuses it where the count has a meaning', async () => {
      const name = await newTopic({ partitions: 2 });
      await log.ensureTopics([topicSpec({ name, partitions: 3 })]);
      expect(log.partitionCount(name)).toBe(2);
      const exact = topicSpec({ name, partitions: 3, exactPartitions: true });
      await expect(log.ensureTopics([exact])).rejects.toThrow(/partition/);
    });

    test('gives back keys, values and headers byte for byte, stamped with its own time', async () => {
      const at = { topic: await newTopic(), partition: 0 };
      const bytes = Buffer.from([0, 255, 254, 10]);
      const before = Date.now();
      await log.append([
        { ...at, key: 'ሰላም', value: bytes, headers: { text: 'é 🌍', bytes, empty: '' } },
        { ...at, key: bytes, value: null },
        { ...at, value: Buffer.alloc(0) },
      ]);
      const records = await readAll(log, at.topic);
      const headers = { text: Buffer.from('é 🌍'), bytes, empty: Buffer.alloc(0) };
      expect(records.map(({ offset, key, value, headers }) => ({ offset, key, value, headers }))).toEqual([
        { offset: 0, key: Buffer.from('ሰላም'), value: bytes, headers },
        { offset: 1, key: bytes, value: null, headers: {} },
        { offset: 2, key: null, value: Buffer.alloc(0), headers: {} },
      ]);
      for (const { timestamp } of records) expect(Math.abs(timestamp - before)).toBeLessThan(30_000);
    });

    test('gives a trickle that it may hold back, without a further append', async () => {
      const topic = await newTopic();
      const member = join([topic], { gatherMs: 30 });
      for (const count of [1, 2, 3]) {
        await put(topic, [String(count - 1)]);
        await member.sees(numbers(count));
      }
    });

    test('joins a value that is given in parts', async () => {
      const topic = await newTopic();
      const parts = ['', 'ab', 'é', ''].map((text) => Buffer.from(text));
      await log.append([parts, [], parts.slice(2)].map((value) => ({ topic, partition: 0, value })));
      expect(textsOf(await readAll(log, topic))).toEqual(['abé', '', 'é']);
    });

    test('tells each record its offset, across topics and overlapping calls', async () => {
      const topics = [await newTopic({ partitions: 2 }), await newTopic({ partitions: 2 })];
      const calls = numbers(20).map((call) =>
        numbers(8).map((_, n) => ({
          topic: topics[n & 1],
          partition: (n >> 1) & 1,
          value: Buffer.from(`${call}.${n}`),
        })),
      );
      const offsets = await Promise.all(calls.map((records) => log.append(records)));
      const stored = await Promise.all([0, 1, 2, 3].map((n) => readAll(log, topics[n & 1], 0, undefined, n >> 1)));
      calls.forEach((records, call) => {
        const found = offsets[call].map((offset, n) => stored[n & 3][offset].value);
        expect(found).toEqual(records.map(({ value }) => value));
        expect(offsets[call][4]).toBeGreaterThan(offsets[call][0]);
      });
      expect(await log.append([])).toEqual([]);
    });

    test('takes more in one call than fits a record, and reads it back in bounded batches', async () => {
      const topic = await newTopic();
      const texts = numbers(100).map((text) => text.padEnd(text === '50' ? 1.9 * MB : 60_000, '.'));
      expect(await put(topic, texts)).toEqual(numbers(100).map(Number));
      const member = join([topic]);
      await eventually(() => expect(member.batches().at(-1)?.next).toBe(100));
      expect(member.texts().every((text, index) => text === texts[index])).toBe(true);
      for (const { records } of member.batches()) expect(textsOf(records).join('').length).toBeLessThan(4 * MB);
    });

    test('refuses a record over the limit, and carries on', async () => {
      const topic = await newTopic();
      await expect(put(topic, ['x'.repeat(3 * MB)])).rejects.toThrow();
      expect(await put(topic, ['small'])).toEqual([0]);
    });

    test('reads exactly the range asked for', async () => {
      const topic = await newTopic();
      await put(topic, numbers(10));
      expect(textsOf(await readAll(log, topic, 3, 7))).toEqual(['3', '4', '5', '6']);
      expect(await readAll(log, topic, 10, 10)).toEqual([]);
    });

    test('follows a partition until it is told to stop', async () => {
      const topic = await newTopic();
      await put(topic, ['old']);
      const stop = new AbortController();
      const seen: string[] = [];
      const following = (async () => {
        for await (const { records } of log.read({ topic, partition: 0 }, 0, Number.POSITIVE_INFINITY, stop.signal)) {
          seen.push(...textsOf(records));
        }
      })();
      await eventually(() => expect(seen).toEqual(['old']));
      await put(topic, ['new']);
      await eventually(() => expect(seen).toEqual(['old', 'new']));
      stop.abort();
      await following;
    });

    test('finds the first offset at or after a time', async () => {
      const topic = await newTopic({ partitions: 2 });
      await put(topic, ['a', 'b']);
      await pause(5);
      await put(topic, ['c']);
      const { timestamp } = (await readAll(log, topic))[2];
      expect(await log.offsetsAt(topic, 0)).toEqual([0, 0]);
      expect(await log.offsetsAt(topic, timestamp)).toEqual([2, 0]);
      expect(await log.offsetsAt(topic, timestamp + 1)).toEqual([3, 0]);
    });

    test('gives each group every record once and in order, from its own committed offset', async () => {
      const topic = await newTopic({ partitions: 2 });
      await put(topic, numbers(3));
      const first = join([topic]);
      await first.sees(numbers(3));
      await put(topic, numbers(3, 3));
      await eventually(() => expect(first.texts()).toEqual(numbers(6)));
      expect(await log.committed(`${topic}.group`, topic)).toEqual([undefined, undefined]);
      await first.consumer.commit([{ topic, partition: 0, offset: 4 }]);
      await first.consumer.close();
      expect(await log.committed(`${topic}.group`, topic)).toEqual([4, undefined]);

      await put(topic, ['6']);
      await Promise.all([join([topic]).sees(['4', '5', '6']), join([topic], { group: `${topic}.2` }).sees(numbers(7))]);
      expect(first.texts()).toEqual(numbers(6));
    });

    test('starts where it is told to, only without a committed offset', async () => {
      const topic = await newTopic();
      await put(topic, numbers(5));
      const first = join([topic], { startAt: () => 2 });
      await first.sees(['2', '3', '4']);
      await first.consumer.commit([{ topic, partition: 0, offset: 4 }]);
      await first.consumer.close();
      await join([topic], { startAt: () => 2 }).sees(['4']);
    });

    test('pauses one partition while the others flow, and resumes it without a gap', async () => {
      const topic = await newTopic({ partitions: 2 });
      await put(topic, ['a0']);
      const member = join([topic]);
      await member.sees(['a0']);
      member.consumer.pause({ topic, partition: 0 });
      // A fetch that was open at the pause may still bring the partition; this record ends that fetch.
      await put(topic, ['b0'], 1);
      await member.sees(['a0', 'b0']);
      await put(topic, ['a1']);
      await put(topic, ['b1'], 1);
      await member.sees(['a0', 'b0', 'b1']);
      member.consumer.resume({ topic, partition: 0 });
      await member.sees(['a0', 'b0', 'b1', 'a1']);
    });

    test('shares partitions by number among members, and hands them back at the committed offset', async () => {
      const topics = [await newTopic({ partitions: 2 }), await newTopic({ partitions: 2 })];
      const round = (n: number) => [0, 1].flatMap((partition) => topics.map(() => `${partition}:${n}`));
      const putRound = (n: number) => Promise.all(topics.flatMap((t) => [0, 1].map((p) => put(t, [`${p}:${n}`], p))));
      await putRound(0);
      const first = join(topics, { copartitioned: true });
      await first.sees(round(0));
      const second = join(topics, { copartitioned: true });
      await eventually(() => expect([first.texts().length, second.texts().length]).toEqual([2, 2]));
      const moved = second.batches()[0].partition;
      await second.sees([`${moved}:0`, `${moved}:0`]);

      await second.consumer.commit(topics.map((topic) => ({ topic, partition: moved, offset: 1 })));
      await first.consumer.commit([{ topic: topics[0], partition: moved, offset: 0 }]);
      expect((await log.committed(`${topics[0]}.group`, topics[0]))[moved]).toBe(1);
      for (const topic of topics) second.consumer.pause({ topic, partition: moved });
      await second.consumer.close();
      await putRound(1);
      await first.sees([`${1 - moved}:0`, `${1 - moved}:0`, ...round(1)]);
    });

    test('gives a partition only to a member that named its topic', async () => {
      const topics = [await newTopic({ partitions: 2 }), await newTopic({ partitions: 2 })];
      const members = topics.map((topic) => join([topic], { group: `${topics[0]}.group` }));
      for (const [index, topic] of topics.entries()) for (const p of [0, 1]) await put(topic, [`${index}:${p}`], p);
      await Promise.all([members[0].sees(['0:0', '0:1']), members[1].sees(['1:0', '1:1'])]);
    });
  });
}
