import { type Service, within } from '@hookline/core';
import { STOP_WAIT_MS } from '@hookline/log';
import type { ReplayerDeps } from './deps.ts';

/**
 * Runs `lead` in one process at a time: the member of a consumer group that is given the config topic's only partition.
 * The group never commits and the topic is never empty, so a batch tells a member that it has been chosen.
 */
export function whileElected(
  { log, topics, clock }: ReplayerDeps,
  lead: (signal: AbortSignal) => Promise<unknown>,
): Service {
  let term: AbortController | undefined;
  let leading: Promise<unknown> = Promise.resolve();
  let stopped = false;
  const consumer = log.consume({
    group: topics.group('replayer'),
    topics: [topics.config],
    onBatch({ topic, partition }) {
      consumer.pause({ topic, partition });
      if (term || stopped) return;
      term = new AbortController();
      const { signal } = term;
      leading = leading.then(() => signal.aborted || lead(signal));
    },
    onRevoke() {
      term?.abort();
      term = undefined;
    },
  });
  return {
    trouble: () => consumer.trouble(),
    async stop() {
      stopped = true;
      term?.abort();
      // Leaving the group last lets the successor start from the progress that is saved here.
      await within(clock, STOP_WAIT_MS, leading);
      await consumer.close();
    },
  };
}
