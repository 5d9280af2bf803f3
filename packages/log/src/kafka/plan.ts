import { DAY, type TopicSpec } from '@hookline/core';

export const FULL_REPLICATION = 3;

export interface PlannedTopic {
  name: string;
  partitions: number;
  replicationFactor: number;
  settings: Record<string, string>;
}

export interface PlannedAcl {
  resource: 'topic' | 'group';
  pattern: 'prefixed' | 'literal';
  name: string;
  /** As `kafka-acls.sh --operation` spells them. */
  operations: string[];
}

export interface KafkaPlan {
  topics: PlannedTopic[];
  acls: PlannedAcl[];
}

export interface PlanInput {
  specs: readonly TopicSpec[];
  /** Of the topics and consumer groups, without its dot. */
  prefix: string;
  /** Existing topics, which are only read. */
  sourceTopics?: readonly string[];
  replicationFactor?: number;
}

/** What an administrator sets up on a cluster where Hookline may not create topics. */
export function kafkaPlan({ specs, prefix, sourceTopics = [], replicationFactor }: PlanInput): KafkaPlan {
  return {
    topics: specs.map((spec) => planTopic(spec, replicationFactor ?? FULL_REPLICATION)),
    acls: [
      // By prefix, so that the tiers of an earlier retry schedule can still be drained.
      { resource: 'topic', pattern: 'prefixed', name: `${prefix}.`, operations: ['Read', 'Write', 'DescribeConfigs'] },
      { resource: 'group', pattern: 'prefixed', name: `${prefix}.`, operations: ['Read'] },
      ...[...new Set(sourceTopics)].map(
        (name): PlannedAcl => ({ resource: 'topic', pattern: 'literal', name, operations: ['Read'] }),
      ),
    ],
  };
}

/** Names each setting that matters, so that no default of the cluster's can lose a record. */
export function planTopic(spec: TopicSpec, replicationFactor: number): PlannedTopic {
  const retention: Record<string, string> =
    spec.retention === 'compact'
      ? // Compaction leaves the open segment alone, and every start reads the whole topic.
        { 'cleanup.policy': 'compact', 'segment.ms': String(DAY) }
      : { 'cleanup.policy': 'delete', 'retention.ms': String(spec.retention.ms), 'retention.bytes': '-1' };
  return {
    name: spec.name,
    partitions: spec.partitions,
    replicationFactor,
    settings: {
      ...retention,
      'max.message.bytes': String(spec.maxRecordBytes),
      'message.timestamp.type': 'LogAppendTime',
      'min.insync.replicas': replicationFactor >= FULL_REPLICATION ? '2' : '1',
      'unclean.leader.election.enable': 'false',
    },
  };
}

/** The arguments of Apache's `kafka-topics.sh` that create the topic. */
export const topicArguments = (topic: PlannedTopic): string[] => [
  ...['--create', '--if-not-exists', '--topic', topic.name],
  ...['--partitions', String(topic.partitions), '--replication-factor', String(topic.replicationFactor)],
  ...Object.entries(topic.settings).flatMap(([name, value]) => ['--config', `${name}=${value}`]),
];

/** The arguments of Apache's `kafka-acls.sh` that grant the rights to a principal such as `User:hookline`. */
export const aclArguments = (acl: PlannedAcl, principal: string): string[] => [
  ...['--add', '--allow-principal', principal],
  ...[`--${acl.resource}`, acl.name, '--resource-pattern-type', acl.pattern],
  ...acl.operations.flatMap((operation) => ['--operation', operation]),
];
