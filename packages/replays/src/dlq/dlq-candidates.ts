import type { DeadLetter } from '@hookline/core';
import type { Candidate, CandidateBatch, Coverage, ReplaySources, Walk } from '../candidates.ts';
import { ruleOn } from '../fate.ts';
import { sizeOfSpans } from '../spans.ts';
import { Fingerprints } from './fingerprints.ts';
import { letterMatching } from './letters.ts';

/** A longer range is read in several passes, each for its share of the deliveries, so memory stays under 48 MB. */
const LETTERS_A_PASS = 2_000_000;
const BATCH_LETTERS = 2000;
const BATCH_BYTES = 8 * 1024 * 1024;

type Cursor = [pass: number, span: number, offset: number];

/**
 * Each delivery in a range of the dead-letter topic, once. A walk that resumes reads its pass again from the start, to
 * learn which deliveries it has already given.
 */
export async function* dlqCandidates(
  { log, topics, registry }: Omit<ReplaySources, 'history'>,
  { spans = [], filter, createdAt }: Coverage,
  { cursor, signal }: Walk,
  lettersAPass = LETTERS_A_PASS,
): AsyncIterable<CandidateBatch> {
  const [firstPass, firstSpan, firstOffset]: Cursor = cursor ? JSON.parse(cursor) : [0, 0, 0];
  const passes = Math.ceil(sizeOfSpans(spans) / lettersAPass);
  const again = filter?.status?.includes('delivered') ?? false;

  /** An event that was cancelled and then published again has a letter from each time, and only one is stopped. */
  const nameOf = (letter: DeadLetter) =>
    (ruleOn(registry, letter)?.createdAt ?? Number.POSITIVE_INFINITY) <= createdAt &&
    !filter?.status?.includes('cancelled')
      ? `${letter.id} stopped`
      : letter.id;

  for (let pass = firstPass; pass < passes; pass++) {
    const seen = new Fingerprints(sizeOfSpans(spans), pass, passes);
    for (const [index, { partition, from, to }] of spans.entries()) {
      const resumeAt =
        pass > firstPass || index > firstSpan ? from : index < firstSpan ? to : Math.max(from, firstOffset);
      let batch = new Gathering(pass, index, resumeAt);
      for await (const { records } of log.read({ topic: topics.dlq, partition }, from, to, signal)) {
        for (const record of records) {
          const letter = letterMatching(record, filter);
          const fresh = letter !== undefined && seen.add(nameOf(letter));
          if (record.offset >= resumeAt) batch.add(record.offset, fresh ? Object.assign(letter, { again }) : undefined);
        }
        if (!batch.full) continue;
        yield batch.close(passes);
        batch = new Gathering(pass, index, batch.next);
      }
      signal?.throwIfAborted();
      batch.skipTo(to);
      if (resumeAt < to) yield batch.close(passes);
    }
  }
}

class Gathering {
  private readonly candidates: Candidate[] = [];
  private readonly offsets: number[] = [];
  /** Of the records read, since a body is a view that keeps its neighbours in memory. */
  private read = 0;
  private bytes = 0;
  private gaps = 0;

  constructor(
    private readonly pass: number,
    private readonly span: number,
    public next: number,
  ) {}

  get full(): boolean {
    return this.read >= BATCH_LETTERS || this.bytes >= BATCH_BYTES;
  }

  add(offset: number, candidate: Candidate | undefined): void {
    this.skipTo(offset);
    this.next++;
    this.read++;
    if (!candidate) return;
    this.bytes += candidate.body?.length ?? 0;
    this.candidates.push(candidate);
    this.offsets.push(offset);
  }

  /** The topic is neither compacted nor transactional, so only retention leaves a gap. */
  skipTo(offset: number): void {
    this.gaps += offset - this.next;
    this.next = offset;
  }

  close(passes: number): CandidateBatch {
    const { candidates, offsets, pass, span, next } = this;
    return {
      candidates,
      removed: Math.round(this.gaps / passes),
      cursorAfter: (count) => JSON.stringify([pass, span, offsets[count] ?? next] satisfies Cursor),
    };
  }
}
