import { messageOf, SECOND, within } from '@hookline/core';
import type { Candidate } from '@hookline/replays';
import type { ReplayerDeps } from '../deps.ts';

const ANSWER_MS = 10 * SECOND;
/** After no answer, history is left alone for this long, so that a replay from the topic keeps its speed without it. */
const REST_MS = 10 * SECOND;

/** Asks history which candidates have been delivered. Without an answer they stay as they are, and are sent. */
export class Successes {
  private restUntil = 0;

  constructor(private readonly deps: Pick<ReplayerDeps, 'history' | 'clock' | 'logger'>) {}

  async update(candidates: readonly Candidate[]): Promise<void> {
    const { history, clock, logger } = this.deps;
    if (candidates.length === 0 || clock.now() < this.restUntil) return;
    try {
      const successes = await within(clock, ANSWER_MS, history.lastSuccesses(candidates));
      if (!successes) throw new Error('no answer in time');
      for (const candidate of candidates) candidate.lastSuccessAt = successes.get(candidate.id) ?? null;
    } catch (error) {
      logger.warn({}, `cannot ask history what was delivered since, so replaying it all: ${messageOf(error)}`);
      this.restUntil = clock.now() + REST_MS;
    }
  }
}
