import { messageOf, SECOND, sleep } from '@hookline/core';
import type { StoredTopic } from './catalog.ts';
import { compactIfGrown } from './compaction.ts';
import type { Groups } from './groups.ts';
import type { Partition } from './partition.ts';
import type { Store } from './store.ts';

const SWEEP_EVERY_MS = SECOND;
/** A file of consumed records that is smaller than this stays until it expires, which spares a new file each sweep. */
const WORTH_FREEING_BYTES = 64 * 1024;
/** A file takes records for this share of the retention, which is how long a record can outstay it. */
const FILE_SPAN = 0.1;

/** Frees what is consumed or has expired, and compacts, until `signal` aborts. */
export async function keepClean(store: Store, groups: Groups, signal: AbortSignal): Promise<void> {
  const { clock, logger } = store.options;
  let lastFailure: string | undefined;
  const attempt = (work: Promise<void>) =>
    work.catch((error) => {
      if (messageOf(error) !== lastFailure) logger.warn({ reason: messageOf(error) }, 'cannot free space in the log');
      lastFailure = messageOf(error);
    });
  for (;;) {
    await sleep(clock, SWEEP_EVERY_MS, signal);
    if (signal.aborted) return;
    for (const topic of store.catalog.topics.values()) {
      for (const [index, partition] of store.partitionsOf(topic.name).entries()) {
        if (partition.end > partition.start) await attempt(clean(store, groups, topic, partition, index));
      }
    }
    await attempt(compactIfGrown(store.catalog.partition, clock.now()));
    // A probe that fails leaves the trouble standing, and that has been logged.
    await store.probe().catch(() => {});
  }
}

async function clean(store: Store, groups: Groups, topic: StoredTopic, partition: Partition, index: number) {
  const now = store.options.clock.now();
  if (topic.retention === 'compact') return compactIfGrown(partition, now);
  const expired = await expiredBefore(partition, now - topic.retention.ms);
  if (!topic.queue) {
    const oldest = await partition.segments.at(-1)?.oldest();
    if (oldest !== undefined && oldest < now - FILE_SPAN * topic.retention.ms) await partition.seal();
    return partition.freeBefore(expired);
  }

  const readers = [...store.catalog.groupsOf(topic.name)].map(([group, offsets]) => ({
    offset: offsets[index] ?? 0,
    running: groups.isReading(group, topic.name),
  }));
  const lowest = (some: typeof readers) => (some.length > 0 ? Math.min(...some.map(({ offset }) => offset)) : 0);
  // A group that another has replaced, as when history moves to a server, holds records for the retention only.
  const abandoned = Math.min(expired, lowest(readers.filter(({ running }) => running)));
  const isSmall = partition.segments.length === 1 && (partition.segments[0]?.size ?? 0) < WORTH_FREEING_BYTES;
  return partition.freeBefore(Math.max(abandoned, Math.min(lowest(readers), isSmall ? expired : partition.end)));
}

/** The offset after the leading files whose records are all older than `cutoff`. */
async function expiredBefore(partition: Partition, cutoff: number): Promise<number> {
  let offset = partition.start;
  for (const segment of [...partition.segments]) {
    if (((await segment.oldest()) ?? cutoff) >= cutoff) break;
    if (segment !== partition.segments.at(-1)) await segment.scan();
    if (segment.newest >= cutoff) break;
    offset = segment.next;
  }
  return offset;
}
