import type { CandidateBatch, Coverage, ReplaySources, Walk } from './candidates.ts';
import { dlqCandidates } from './dlq/dlq-candidates.ts';
import { historyCandidates } from './history-candidates.ts';

/** A replay's set, in an order that is the same each time. */
export function candidatesOf(sources: ReplaySources, replay: Coverage, walk: Walk): AsyncIterable<CandidateBatch> {
  return replay.spans ? dlqCandidates(sources, replay, walk) : historyCandidates(sources.history, replay, walk);
}
