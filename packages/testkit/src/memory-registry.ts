import { DEFAULT_RETENTION_MS, planTopics, topicNames } from '@hookline/core';
import { openRegistry } from '@hookline/registry';
import { FakeClock, silentLogger } from './fake-clock.ts';
import { MemoryLog } from './memory-log.ts';

export const masterKeyOf = (name: string) => Buffer.alloc(32, name);

/** A log in memory on a fake clock, on which `open` starts one registry for each process of a test. */
export async function memoryRegistries() {
  const clock = new FakeClock();
  const log = new MemoryLog(clock);
  const topics = topicNames('test');
  const settings = { partitions: 2, scheduleMs: [1000], maxEventBytes: 1024, retentionMs: DEFAULT_RETENTION_MS };
  await log.ensureTopics(planTopics(topics, settings));
  const open = (options = {}) =>
    clock.run(
      openRegistry({ log, topics, clock, logger: silentLogger, masterKey: masterKeyOf('a'), leaseMs: 0, ...options }),
    );
  /** What a process that starts after compaction sees. */
  const reopen = (options = {}) => {
    log.compact(topics.config);
    return open(options);
  };
  const storedKeys = () => {
    log.compact(topics.config);
    return log.records(topics.config).flatMap(({ key, value }) => (value ? [String(key)] : []));
  };
  return { clock, log, topics, open, reopen, storedKeys };
}
