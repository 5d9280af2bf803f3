import { formatDuration, type TopicSpec } from '@hookline/core';
import { FULL_REPLICATION } from './plan.ts';

export interface ExistingTopic {
  partitions: number;
  replicationFactor: number;
  /** In force, whether they are the topic's own or the cluster's defaults. */
  settings: Readonly<Record<string, string | undefined>>;
}

/** Each way in which the topic could lose deliveries, with the setting that mends it. */
export function faultsOf(spec: TopicSpec, { partitions, settings }: ExistingTopic): string[] {
  const faults: string[] = [];
  const need = (holds: boolean, name: string, wanted: string) => {
    if (!holds) faults.push(`${name} is ${settings[name]} and must be ${wanted}`);
  };
  const number = (name: string) => Number(settings[name]);
  const policy = spec.retention === 'compact' ? 'compact' : 'delete';
  need(settings['cleanup.policy'] === policy, 'cleanup.policy', policy);
  if (policy === 'delete') {
    const retentionMs = number('retention.ms');
    const least = `at least ${spec.minRetentionMs} (${formatDuration(spec.minRetentionMs)})`;
    need(retentionMs < 0 || retentionMs >= spec.minRetentionMs, 'retention.ms', least);
    need(number('retention.bytes') < 0, 'retention.bytes', '-1');
  }
  need(number('max.message.bytes') >= spec.minRecordBytes, 'max.message.bytes', `at least ${spec.minRecordBytes}`);
  need(settings['unclean.leader.election.enable'] !== 'true', 'unclean.leader.election.enable', 'false');
  if (spec.exactPartitions && partitions !== spec.partitions) {
    faults.push(`it has ${partitions} partitions and must have ${spec.partitions}`);
  }
  return faults;
}

/** What an operator may have chosen on purpose, and should know of. */
export function doubtsOf(spec: TopicSpec, { replicationFactor, settings }: ExistingTopic, wantedReplicas: number) {
  const doubts: string[] = [];
  if (replicationFactor < wantedReplicas) {
    doubts.push(`its replication factor is ${replicationFactor}, not ${wantedReplicas}`);
  }
  if (replicationFactor >= FULL_REPLICATION && settings['min.insync.replicas'] === '1') {
    doubts.push('min.insync.replicas is 1, so an acknowledged record may have only one copy');
  }
  if (settings['message.timestamp.type'] === 'CreateTime') {
    doubts.push("message.timestamp.type is CreateTime, so times and retention follow the producers' clocks");
  }
  if (spec.retention !== 'compact' && Number(settings['retention.ms']) !== spec.retention.ms) {
    doubts.push(`retention.ms is ${settings['retention.ms']}, not ${spec.retention.ms}, and is left as it is`);
  }
  return doubts;
}
