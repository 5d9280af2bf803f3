import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { eventually } from '../eventually.ts';
import { withAdmin } from './admin.ts';
import type { BrokerProcess } from './broker-process.ts';
import { kafkaTool } from './tools.ts';

const SETTLING = { timeoutMs: 120_000, intervalMs: 250 };

/** What happens to a cluster of three in production. Each action takes the partitions of topics that start with `prefix`. */
export function clusterActions(nodes: BrokerProcess[], folder: string) {
  const live = () => nodes.filter((node) => node.running).map((node) => node.address);

  async function partitions(prefix = '') {
    const { topics } = await withAdmin(live(), (admin) => admin.fetchTopicMetadata());
    return topics
      .filter(({ name }) => name.startsWith(prefix))
      .flatMap(({ name, partitions }) =>
        partitions.map(({ partitionId, ...state }) => ({ topic: name, partition: partitionId, ...state })),
      );
  }

  /** Resolves once every replica is in sync. */
  const settled = (prefix = '') =>
    eventually(async () => (await partitions(prefix)).every((at) => at.isr.length === at.replicas.length), SETTLING);

  /** Gives each partition the replicas that `choose` returns for it, led by the first of them. */
  async function reassign(prefix: string, choose: (now: { leader: number; replicas: number[] }) => number[]) {
    await settled(prefix);
    const plan = (await partitions(prefix)).map((at) => ({
      topic: at.topic,
      partition: at.partition,
      replicas: choose(at),
    }));
    const reached = (agrees) => async () => {
      const now = await partitions(prefix);
      return plan.every(({ topic, partition, replicas }) =>
        agrees(
          now.find((at) => at.topic === topic && at.partition === partition),
          replicas,
        ),
      );
    };
    const file = join(folder, 'reassignment.json');
    await writeFile(file, JSON.stringify({ version: 1, partitions: plan }));
    await kafkaTool(live(), 'reassign-partitions', ['--execute', '--reassignment-json-file', file]);
    await eventually(
      reached((at, replicas) => String(at.replicas) === String(replicas) && at.isr.length === replicas.length),
      SETTLING,
    );
    await kafkaTool(live(), 'leader-election', ['--election-type', 'preferred', '--all-topic-partitions']);
    await eventually(
      reached((at, replicas) => at.leader === replicas[0]),
      SETTLING,
    );
  }

  const others = (ids: number[], leader: number) => ids.filter((id) => id !== leader);
  const all = nodes.map(({ id }) => id);

  return {
    partitions,
    settled,
    reassign,
    /** Another replica leads each partition. With no prefix the groups' coordinator moves too. */
    moveLeaders: (prefix = '') => reassign(prefix, ({ leader, replicas }) => [...others(replicas, leader), leader]),
    /** Takes each partition off the broker that leads it, and then gives that broker a fresh copy. */
    async moveReplicas(prefix = '') {
      await reassign(prefix, ({ leader }) => others(all, leader));
      await reassign(prefix, ({ replicas }) => [...new Set([...replicas, ...all])]);
    },
    killAll: () => Promise.all(nodes.map((node) => node.kill())),
    startAll: () => Promise.all(nodes.map((node) => node.start())),
  };
}
