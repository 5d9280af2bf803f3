import { type DeadLetter, decodeDeadLetter, inScope } from '@hookline/core';
import type { LogRecord } from '@hookline/log';
import type { DlqRange, Page, PageRequest, ReplayFilter } from '@hookline/registry';
import type { ReplaySources } from '../candidates.ts';
import { ruleOn } from '../fate.ts';
import { pageOfRange } from '../spans.ts';

export interface ListedDeadLetter extends Omit<DeadLetter, 'body'> {
  partition: number;
  offset: number;
  deadLetteredAt: number;
}

export function letterMatching(record: LogRecord, filter: ReplayFilter = {}): DeadLetter | undefined {
  const letter = decodeDeadLetter(record);
  if (!letter || !inScope(filter, letter)) return undefined;
  return filter.code === undefined || [letter.code, letter.lastAttemptCode].includes(filter.code) ? letter : undefined;
}

/** Reads the topic itself, so it needs no history. With `registry`, it leaves out what has been erased. */
export function listDeadLetters(
  { log, topics, registry }: Pick<ReplaySources, 'log' | 'topics'> & Partial<ReplaySources>,
  query: PageRequest & { range?: DlqRange; filter?: ReplayFilter },
): Promise<Page<ListedDeadLetter>> {
  return pageOfRange(log, topics.dlq, query, (record, partition) => {
    const letter = letterMatching(record, query.filter);
    if (!letter || (registry && ruleOn(registry, letter)?.erases)) return undefined;
    const { body: _, ...described } = letter;
    return { ...described, partition, offset: record.offset, deadLetteredAt: record.timestamp };
  });
}
