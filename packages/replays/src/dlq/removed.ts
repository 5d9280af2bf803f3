import { HooklineError, MINUTE } from '@hookline/core';
import type { DlqRange, ReplayFilter } from '@hookline/registry';
import type { ReplaySources } from '../candidates.ts';
import type { ResolvedSpan } from '../spans.ts';
import { letterMatching } from './letters.ts';

/** A letter is written within this of its last attempt's start. */
const WRITTEN_WITHIN_MS = MINUTE;
const MOST_NEIGHBOURS = 100_000;

/**
 * How many dead letters of a range retention has removed. Offsets give it exactly. The log does not know when removed
 * records were written, so for a time history is asked; while that is down, the answer is the most that it can be.
 */
export async function countRemoved(
  sources: ReplaySources,
  spans: readonly ResolvedSpan[],
  range: DlqRange,
  filter: ReplayFilter | undefined,
  asOf: number,
): Promise<number> {
  const most = spans.reduce((sum, span) => sum + span.mayHaveRemoved, 0);
  if (most === 0) return spans.reduce((sum, span) => sum + span.removed, 0);
  const oldest = await oldestRetained(sources, spans);
  const to = Math.min(range.to ?? asOf, oldest.at);
  let count = 0;
  try {
    const dead = { ...filter, status: ['undelivered'] as const, to: Math.min(to, filter?.to ?? to) };
    for await (const { deliveries } of sources.history.scan(dead, { asOf, bodies: false, batchSize: 10_000 })) {
      for (const { id, lastAttemptAt, createdAt } of deliveries) {
        const at = lastAttemptAt ?? createdAt;
        if (at >= (range.from ?? 0) && at < to && !oldest.ids.has(id)) count++;
      }
    }
  } catch (error) {
    if (error instanceof HooklineError) return most;
    throw error;
  }
  return Math.min(count, most);
}

/** When the first retained letter was written, and the deliveries of those whose last attempt may precede that. */
async function oldestRetained({ log, topics }: ReplaySources, spans: readonly ResolvedSpan[]) {
  const ids = new Set<string | undefined>();
  const firsts: number[] = [];
  for (const { partition, from, to } of spans) {
    let first: number | undefined;
    for await (const { records } of log.read({ topic: topics.dlq, partition }, from, to)) {
      first ??= records[0]?.timestamp;
      for (const record of records) ids.add(letterMatching(record)?.id);
      if (ids.size > MOST_NEIGHBOURS || (records.at(-1)?.timestamp ?? 0) > (first ?? 0) + WRITTEN_WITHIN_MS) break;
    }
    if (first !== undefined) firsts.push(first);
  }
  return { ids, at: Math.min(...firsts) };
}
