import type { PartitionRange, TopicPartition } from '../../port.ts';
import { type Address, byTopic, groupBy, READ_COMMITTED } from '../protocol/messages.ts';
import type { Cluster } from './cluster.ts';
import { check, patiently, unavailable } from './failures.ts';

/** The times that stand for a partition's two ends. */
export const EARLIEST = -2;
export const LATEST = -1;

/** For partitions of one topic, in their order; -1 where no record is that late. */
export async function listOffsets(cluster: Cluster, partitions: readonly TopicPartition[], timestamp: number) {
  const offsets = new Map<number, number>();
  const asking = [...groupBy(partitions, (at) => cluster.leaderOf(at))].map(async ([leader, led]) => {
    if (!leader) throw cluster.whyNoLeader(led[0] as TopicPartition);
    const topics = byTopic(led.map(({ topic, partition }) => ({ topic, partition, timestamp })));
    const connection = cluster.connection('offsets', leader);
    const { responses } = await connection.call('ListOffsets', { isolationLevel: READ_COMMITTED, topics });
    for (const { topic, partitions } of responses) {
      for (const { partition, errorCode, offset } of partitions) {
        check(errorCode, `list the offsets of ${topic}`);
        offsets.set(partition, Number(offset));
      }
    }
  });
  await Promise.all(asking);
  return partitions.map(({ partition }) => offsets.get(partition) as number);
}

export async function rangesOf(cluster: Cluster, partitions: readonly TopicPartition[]): Promise<PartitionRange[]> {
  const [starts, ends] = await Promise.all([
    listOffsets(cluster, partitions, EARLIEST),
    listOffsets(cluster, partitions, LATEST),
  ]);
  return partitions.map(({ partition }, index) => ({
    partition,
    start: starts[index] as number,
    end: ends[index] as number,
  }));
}

export function offsetsAt(cluster: Cluster, topic: string, timeMs: number): Promise<number[]> {
  return patiently(cluster.closed, async (again) => {
    const partitions = await cluster.partitionsOf(topic, again);
    // The ends are taken first, so that a record which arrives between the two questions is not passed over.
    const ends = await listOffsets(cluster, partitions, LATEST);
    const found = await listOffsets(cluster, partitions, Math.max(0, Math.ceil(timeMs)));
    return found.map((offset, partition) => (offset < 0 ? (ends[partition] as number) : offset));
  });
}

export async function findCoordinator(cluster: Cluster, group: string): Promise<Address> {
  const { errorCode, coordinator } = await cluster.askAny('GroupCoordinator', { groupId: group });
  check(errorCode, `use the consumer group ${group}`);
  return { host: coordinator.host, port: coordinator.port };
}

/** The group's next offset for each of `wanted`, in their order. */
export async function committedOffsets(
  cluster: Cluster,
  coordinator: Address,
  group: string,
  wanted: readonly TopicPartition[],
): Promise<(number | undefined)[]> {
  if (wanted.length === 0) return [];
  const connection = cluster.connection('commit', coordinator);
  const answer = await connection.call('OffsetFetch', { groupId: group, topics: byTopic(wanted) });
  const doing = `read the offsets of the consumer group ${group}`;
  check(answer.errorCode, doing);
  const topics = new Map(answer.responses.map(({ topic, partitions }) => [topic, partitions]));
  return wanted.map(({ topic, partition }) => {
    const found = topics.get(topic)?.find((other) => other.partition === partition);
    if (!found) throw unavailable(`cannot ${doing}: the answer leaves out ${topic}`);
    check(found.errorCode, doing);
    return Number(found.offset) < 0 ? undefined : Number(found.offset);
  });
}
