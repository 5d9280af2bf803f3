import { HooklineError } from '@hookline/core';
import type { Log } from '@hookline/log';
import type { Source } from './file.ts';

/** The part of the config topic that remembers where each source starts. */
export interface SourceStarts {
  sourceStart(topic: string): readonly number[] | undefined;
  /** Resolves with the offsets that hold: these, unless others were stored first. */
  fixSourceStart(topic: string, offsets: readonly number[]): Promise<readonly number[]>;
}

/** A partition without a stored offset, such as one that is added later, is read from its first record. */
const FROM_THE_FIRST: readonly number[] = [];

/**
 * Gives a function to call until it resolves, with each partition's first offset to read. These are stored before any
 * record is read, so a crash before the first commit misses nothing.
 */
export function startFinder({ topic, start }: Source, log: Log, starts: SourceStarts, now: () => number) {
  const firstSeenAt = now();
  let found: readonly number[] | undefined;
  let tries = 0;

  async function find(): Promise<readonly number[]> {
    if (start === 'earliest') return FROM_THE_FIRST;
    if (start !== 'latest') {
      if (now() < start) throw new HooklineError('NOT_YET', `it starts at ${new Date(start).toISOString()}`);
      return log.offsetsAt(topic, start);
    }
    try {
      // After a failure the end has moved on, and what was written meanwhile is not the topic's past.
      return ++tries === 1 ? (await log.ranges(topic)).map(({ end }) => end) : await log.offsetsAt(topic, firstSeenAt);
    } catch (error) {
      if (error instanceof HooklineError && error.code === 'UNKNOWN_TOPIC') return FROM_THE_FIRST;
      throw error;
    }
  }

  return async () => {
    const stored = starts.sourceStart(topic);
    if (stored) return stored;
    found ??= await find();
    return starts.fixSourceStart(topic, found);
  };
}
