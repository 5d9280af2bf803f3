import { HooklineError } from '@hookline/core';
import type { Consumer, Log } from '../port.ts';
import { Cluster } from './cluster/cluster.ts';
import { patiently } from './cluster/failures.ts';
import { committedOffsets, findCoordinator, offsetsAt, rangesOf } from './cluster/offsets.ts';
import { GroupConsumer } from './consuming/consumer.ts';
import { read } from './consuming/read.ts';
import { ensureTopics } from './ensure-topics.ts';
import type { KafkaOptions } from './options.ts';
import { Producer } from './producer.ts';

export * from './options.ts';
export * from './plan.ts';

/**
 * The log on Apache Kafka. It does not wait for a broker, and reconnects by itself. Where it adds to the port:
 *
 * - Each failure is a `HooklineError`, and only the code `LOG_UNAVAILABLE` passes by itself.
 * - A write whose answer was lost is sent again, so `append` can store a record twice, even when it resolves.
 * - Aborted transactions are never read, and a partition's `end` stops at its first open one.
 * - Keys, values and headers are views of a fetch of up to 4 MB: copy what is to be kept for long.
 * - A consumer is in `trouble` until it has first joined. It waits for a topic that does not exist yet, and takes in
 *   added partitions within seconds; `partitionCount` does not change.
 */
export async function openKafkaLog(options: KafkaOptions): Promise<Log> {
  const cluster = new Cluster(options);
  const producer = new Producer(cluster);
  const consumers = new Set<Consumer>();
  const counts = new Map<string, number>();
  const { closed } = cluster;

  return {
    trouble: () => cluster.trouble() ?? producer.trouble(),
    async ensureTopics(specs) {
      for (const [topic, count] of await ensureTopics(cluster, specs)) counts.set(topic, count);
    },
    async listTopics() {
      const all = { topics: [], allowAutoTopicCreation: false };
      const { topicMetadata } = await patiently(closed, () => cluster.askAny('Metadata', all));
      return topicMetadata.filter(({ isInternal }) => !isInternal).map(({ topic }) => topic);
    },
    partitionCount(topic) {
      const count = counts.get(topic);
      if (count === undefined) throw new HooklineError('UNKNOWN_TOPIC', `${topic} was not given to ensureTopics`);
      return count;
    },
    ranges: (topic) => patiently(closed, async (again) => rangesOf(cluster, await cluster.partitionsOf(topic, again))),
    offsetsAt: (topic, timeMs) => offsetsAt(cluster, topic, timeMs),
    committed: (group, topic) =>
      patiently(closed, async () =>
        committedOffsets(cluster, await findCoordinator(cluster, group), group, await cluster.partitionsOf(topic)),
      ),
    append: (records) => producer.append(records),
    consume(consumeOptions) {
      const consumer: Consumer = new GroupConsumer(cluster, consumeOptions, () => consumers.delete(consumer));
      consumers.add(consumer);
      return consumer;
    },
    read: (at, from, to, signal) => read(cluster, at, from, to, signal),
    async close() {
      await Promise.all([...consumers].map((consumer) => consumer.close()));
      producer.close();
      cluster.close();
    },
  };
}
