import { topicNames } from '@hookline/core';
import type { Log } from '@hookline/log';
import type { Settings } from '../settings/check.ts';

/** The config topic as compaction would leave it: by key, the last value, in the order of writing. */
export type ConfigRecords = Map<string, string>;

/** Kinds of record that hold offsets or describe work under way, and so mean nothing in another log. */
const OF_THIS_LOG = /^(source-start|replay|replay-[a-z]+|health)\//;

/** What is worth keeping of the config topic; nothing when there is no such topic. */
export async function readConfig(log: Log, { topicPrefix }: Settings): Promise<ConfigRecords> {
  const topic = topicNames(topicPrefix).config;
  const kept: ConfigRecords = new Map();
  if (!(await log.listTopics()).includes(topic)) return kept;
  for (const { partition, start, end } of await log.ranges(topic)) {
    for await (const { records } of log.read({ topic, partition }, start, end)) {
      for (const record of records) {
        const key = String(record.key ?? '');
        kept.delete(key);
        if (key && record.value && !OF_THIS_LOG.test(key)) kept.set(key, record.value.toString());
      }
    }
  }
  return kept;
}
