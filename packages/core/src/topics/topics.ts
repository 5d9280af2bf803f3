import { DAY, formatDuration } from '../duration.ts';
import { limits } from '../limits.ts';
import { RETRY_LANES, WAIT_LANES_MS } from './lanes.ts';

/** The names of the topics and consumer groups under one prefix. */
export function topicNames(prefix: string) {
  return {
    /** Public: one event a record. */
    events: `${prefix}.events`,
    /** Bundles of first attempts and due retries, partitioned by `partitionOf(webhookId)`. */
    deliveries: `${prefix}.deliveries`,
    /** Bundles of replays and of deliveries back from parking. Partitioned like `deliveries`, and read after it. */
    backlog: `${prefix}.backlog`,
    /** Lanes for every wait that is not a step of the schedule. */
    wait: `${prefix}.wait`,
    /** Bundles of facts, on their way to history. */
    attempts: `${prefix}.attempts`,
    dlq: `${prefix}.dlq`,
    invalid: `${prefix}.invalid`,
    /** Compacted, with one partition. */
    config: `${prefix}.config`,
    retry: (delayMs: number) => `${prefix}.retry-${formatDuration(delayMs, 'h')}`,
    /** True for the tiers of earlier schedules too. */
    isRetry: (topic: string) =>
      topic.startsWith(`${prefix}.retry-`) && /^\d+(ms|s|m|h)$/.test(topic.slice(prefix.length + 7)),
    /** `router`, `dispatcher`, `scheduler`, `recorder`, and names that extend these. */
    group: (name: string) => `${prefix}.${name}`,
  };
}
export type Topics = ReturnType<typeof topicNames>;

/** What Hookline needs of a topic. Every topic stamps its records with the log's own time. */
export interface TopicSpec {
  name: string;
  partitions: number;
  /** An existing topic with another count is refused, since each partition has a meaning. */
  exactPartitions?: boolean;
  /** It is refused unless it has as many as this other topic, since one process must get the same partition of both. */
  partitionsLike?: string;
  /** `compact` keeps the last record of each key for ever. */
  retention: { ms: number } | 'compact';
  /** An existing topic that keeps records for less time could lose deliveries, and is refused. */
  minRetentionMs: number;
  maxRecordBytes: number;
  /** An existing topic that takes only smaller records is refused. */
  minRecordBytes: number;
  /**
   * Records are read once by each group and never again, so the embedded log frees them once every group has committed
   * past them, and never before. Other topics are freed by their retention.
   */
  queue: boolean;
}

export interface TopicSettings {
  partitions: number;
  scheduleMs: readonly number[];
  maxEventBytes: number;
  retentionMs: Record<'events' | 'deliveries' | 'retry' | 'attempts' | 'dlq' | 'invalid', number>;
}

export const DEFAULT_RETENTION_MS: TopicSettings['retentionMs'] = {
  events: 7 * DAY,
  deliveries: 7 * DAY,
  retry: 7 * DAY,
  attempts: 7 * DAY,
  dlq: 30 * DAY,
  invalid: 30 * DAY,
};

export function planTopics(topics: Topics, settings: TopicSettings): TopicSpec[] {
  const { partitions, retentionMs, maxEventBytes } = settings;
  // Room for the largest event with everything that travels beside it, so that a write of ours can always succeed.
  const maxRecordBytes = 2 * Math.max(maxEventBytes, limits.bundleBytes);
  const spec = (name: string, count: number, ms: number, more: Partial<TopicSpec> = {}): TopicSpec => ({
    name,
    partitions: count,
    retention: { ms },
    minRetentionMs: Math.min(ms, DAY),
    maxRecordBytes,
    minRecordBytes: maxRecordBytes,
    queue: true,
    ...more,
  });
  const lanes = (name: string, count: number, delayMs: number, more: Partial<TopicSpec> = {}) =>
    spec(name, count, Math.max(retentionMs.retry, 2 * delayMs), {
      minRetentionMs: Math.max(Math.min(retentionMs.retry, DAY), 2 * delayMs),
      ...more,
    });
  return [
    spec(topics.events, partitions, retentionMs.events, { minRecordBytes: maxEventBytes }),
    spec(topics.deliveries, partitions, retentionMs.deliveries),
    spec(topics.backlog, partitions, retentionMs.deliveries, { partitionsLike: topics.deliveries }),
    lanes(topics.wait, WAIT_LANES_MS.length, Math.max(...WAIT_LANES_MS), { exactPartitions: true }),
    ...[...new Set(settings.scheduleMs)].map((delayMs) => lanes(topics.retry(delayMs), RETRY_LANES, delayMs)),
    spec(topics.attempts, Math.ceil(partitions / 2), retentionMs.attempts),
    spec(topics.dlq, 1, retentionMs.dlq, { queue: false }),
    spec(topics.invalid, 1, retentionMs.invalid, { queue: false }),
    spec(topics.config, 1, 0, { retention: 'compact', exactPartitions: true, queue: false }),
  ];
}

/** FNV-1a, so that every process sends a webhook's deliveries to the same partition. */
export function partitionOf(webhookId: string, partitions: number): number {
  let sum = 0x811c9dc5;
  for (let index = 0; index < webhookId.length; index++) sum = Math.imul(sum ^ webhookId.charCodeAt(index), 0x01000193);
  // The low bits of FNV are weak, so scale by the high ones after one more mix.
  return Math.floor(((Math.imul(sum ^ (sum >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32) * partitions);
}
