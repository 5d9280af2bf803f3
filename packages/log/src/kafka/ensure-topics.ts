import { HooklineError, SECOND, type TopicSpec } from '@hookline/core';
import { type Cluster, OFFSETS_TOPIC } from './cluster/cluster.ts';
import { check, patiently, refusal, unavailable } from './cluster/failures.ts';
import { LATEST, listOffsets } from './cluster/offsets.ts';
import { FULL_REPLICATION, planTopic } from './plan.ts';
import { type Address, ErrorCode } from './protocol/messages.ts';
import { doubtsOf, type ExistingTopic, faultsOf } from './topic-checks.ts';

const CREATE_MS = 15 * SECOND;
const TOPIC_RESOURCE = 2;

/** Creates what is missing, never alters what exists, and gives each topic's partition count. */
export async function ensureTopics(cluster: Cluster, specs: readonly TopicSpec[]): Promise<Map<string, number>> {
  const { logger } = cluster.options;
  const counts = new Map<string, number>();
  if (specs.length === 0) return counts;
  const names = specs.map(({ name }) => name);
  const { brokers, controllerId } = await cluster.refresh([...names, OFFSETS_TOPIC]);
  // Only live brokers are listed. Kafka's own topic tells how large the cluster is while some are down.
  const size = Math.max(brokers.length, cluster.topic(OFFSETS_TOPIC)?.replicationFactor ?? 0);
  const replicationFactor = cluster.options.replicationFactor ?? Math.min(size, FULL_REPLICATION);

  const missing = specs.filter(({ name }) => {
    const failure = cluster.topic(name)?.failure;
    if (failure && failure.code !== 'UNKNOWN_TOPIC') throw failure;
    return failure;
  });
  const controller = brokers.find(({ nodeId }) => nodeId === controllerId) ?? brokers[0];
  if (missing.length > 0) await create(cluster, controller as Address, missing, replicationFactor);

  const existing = await patiently(cluster.closed, () => describe(cluster, names));
  const refusals: string[] = [];
  for (const spec of specs) {
    const topic = existing.get(spec.name) as ExistingTopic;
    const faults = faultsOf(spec, topic);
    if (faults.length > 0) refusals.push(`the topic ${spec.name} could lose deliveries: ${faults.join(', ')}`);
    else for (const doubt of doubtsOf(spec, topic, replicationFactor)) logger.warn({}, `topic ${spec.name}: ${doubt}`);
    const wanted = existing.get(spec.partitionsLike ?? spec.name)?.partitions ?? topic.partitions;
    if (wanted !== topic.partitions) {
      refusals.push(
        `${spec.partitionsLike} has ${wanted} partitions and ${spec.name} has ${topic.partitions}: give both the same number`,
      );
    }
    counts.set(spec.name, topic.partitions);
  }
  if (refusals.length > 0) throw new HooklineError('TOPIC_REFUSED', refusals.join('; '));

  // A new partition is listed a moment before its leader serves it.
  const served = ({ name }: TopicSpec) =>
    patiently(cluster.closed, async (again) => listOffsets(cluster, await cluster.partitionsOf(name, again), LATEST));
  await Promise.all(missing.map(served));
  return counts;
}

async function create(cluster: Cluster, controller: Address, specs: readonly TopicSpec[], replicationFactor: number) {
  if (cluster.options.createTopics === false) {
    const names = specs.map(({ name }) => name).join(', ');
    const advice = '`hookline topics plan` prints what to create';
    throw new HooklineError('UNKNOWN_TOPIC', `Kafka lacks ${names}, and creating topics is switched off; ${advice}`);
  }
  const topics = specs.map((spec) => ({
    topic: spec.name,
    numPartitions: spec.partitions,
    replicationFactor,
    configEntries: Object.entries(planTopic(spec, replicationFactor).settings).map(([name, value]) => ({
      name,
      value,
    })),
  }));
  const connection = cluster.connection('admin', controller);
  const { topicErrors } = await connection.call('CreateTopics', { topics, timeout: CREATE_MS }, CREATE_MS + SECOND);
  for (const { topic, errorCode, errorMessage } of topicErrors) {
    // Another process got there first.
    if (errorCode === 0 || errorCode === ErrorCode.topicAlreadyExists) continue;
    throw refusal(errorCode, `create the topic ${topic}`, errorMessage);
  }
}

async function describe(cluster: Cluster, names: readonly string[]): Promise<Map<string, ExistingTopic>> {
  await cluster.refresh(names);
  const resources = names.map((name) => ({ type: TOPIC_RESOURCE, name }));
  const answer = await cluster.askAny('DescribeConfigs', { resources });
  const existing = new Map<string, ExistingTopic>();
  for (const { resourceName: name, errorCode, configEntries } of answer.resources) {
    check(errorCode, `read the settings of the topic ${name}`);
    const { leaders = [], replicationFactor = 0 } = cluster.topic(name) ?? {};
    if (leaders.length === 0) throw unavailable(`Kafka has not finished creating the topic ${name}`);
    const settings = Object.fromEntries(configEntries.map(({ configName, configValue }) => [configName, configValue]));
    existing.set(name, { partitions: leaders.length, replicationFactor, settings });
  }
  return existing;
}
