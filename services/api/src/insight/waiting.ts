import { type Delivery, decodeBundle, parseDuration, SECOND } from '@hookline/core';
import type { LogRecord, TopicPartition } from '@hookline/log';
import type { TopicStatus } from '@hookline/wire';
import type { ApiDeps } from '../deps.ts';
import { timeOrNull } from '../http/shown.ts';

/** Callers that come within this time of each other share one look at the log. */
const FRESH_MS = SECOND;

interface Watched extends Pick<TopicStatus, 'topic' | 'kind'> {
  /** The group that empties it. The dead letters and the invalid records have none. */
  group?: string;
}

/** The first record that a group has not finished. */
interface Head {
  writtenAt: number;
  dueAt: number;
}

/** Measures what waits in each topic from the log alone, so that it is right when the roles that read it are down. */
export function waitingWatch({ log, topics, clock, recorderGroup }: ApiDeps): () => Promise<TopicStatus[]> {
  /** By partition, since a lane's head stands still for hours and reading it costs a fetch. */
  const heads = new Map<string, { offset: number; head: Head }>();
  let latest: { until: number; result: Promise<TopicStatus[]> } | undefined;

  async function watched(): Promise<Watched[]> {
    const delayOf = (topic: string) => parseDuration(topic.slice(topic.lastIndexOf('-') + 1)) ?? 0;
    const tiers = (await log.listTopics()).filter(topics.isRetry).sort((a, b) => delayOf(a) - delayOf(b));
    const one = (kind: Exclude<Watched['kind'], 'retry'>, group?: string) => ({ topic: topics[kind], kind, group });
    return [
      one('events', topics.group('router')),
      one('deliveries', topics.group('dispatcher')),
      one('backlog', topics.group('dispatcher')),
      one('wait', topics.group('scheduler')),
      ...tiers.map((topic) => ({ topic, kind: 'retry' as const, group: topics.group('scheduler') })),
      one('attempts', await recorderGroup()),
      one('dlq'),
      one('invalid'),
    ];
  }

  async function headOf(at: TopicPartition, from: number, to: number, isLane: boolean): Promise<Head | undefined> {
    const name = `${at.topic} ${at.partition}`;
    const known = heads.get(name);
    if (known?.offset === from) return known.head;
    for await (const { records } of log.read(at, from, to)) {
      if (records[0] === undefined) continue;
      const { timestamp } = records[0];
      const head = { writtenAt: timestamp, dueAt: (isLane && wakeAtOf(records[0])) || timestamp };
      heads.set(name, { offset: from, head });
      return head;
    }
    return undefined;
  }

  async function measure({ topic, kind, group }: Watched): Promise<TopicStatus> {
    const now = clock.now();
    const committed = group === undefined ? [] : await log.committed(group, topic);
    const partitions = (await log.ranges(topic)).map(async ({ partition, start, end }) => {
      const from = Math.max(start, committed[partition] ?? 0);
      // Without a head, only the markers of transactions lie between the offsets.
      const head = from < end && (await headOf({ topic, partition }, from, end, kind === 'wait' || kind === 'retry'));
      return head ? [{ ...head, count: end - from }] : [];
    });
    const behind = (await Promise.all(partitions)).flat();
    return {
      topic,
      kind,
      waiting: behind.reduce((sum, { count }) => sum + count, 0),
      oldestAt: timeOrNull(behind.length > 0 ? Math.min(...behind.map(({ writtenAt }) => writtenAt)) : null),
      overdueMs: group === undefined ? 0 : Math.max(0, ...behind.map(({ dueAt }) => now - dueAt)),
    };
  }

  return () => {
    if (latest && clock.now() < latest.until) return latest.result;
    const look = {
      until: Number.POSITIVE_INFINITY,
      result: watched()
        .then((all) => Promise.all(all.map(measure)))
        .finally(() => {
          look.until = clock.now() + FRESH_MS;
        }),
    };
    latest = look;
    return look.result;
  };
}

/** `undefined` for a record that this release cannot read, which is then due from when it was written. */
function wakeAtOf(record: LogRecord): number | undefined {
  try {
    return decodeBundle<Delivery>(record.value)[0]?.wakeAt;
  } catch {
    return undefined;
  }
}
