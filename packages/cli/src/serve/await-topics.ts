import { HooklineError, type Logger, systemClock, type TopicSpec } from '@hookline/core';
import { keepTrying, type Log } from '@hookline/log';
import type { Health } from './health.ts';

/** Waits for as long as the log is down, and says so. Any other failure is one of set-up, and rejects. */
export async function awaitTopics(
  log: Log,
  specs: readonly TopicSpec[],
  { health, logger, signal }: { health: Health; logger: Logger; signal: AbortSignal },
): Promise<void> {
  let trouble: string | undefined;
  health.watch('log', { trouble: () => trouble ?? log.trouble() });
  const onTrouble = (latest: string | undefined) => {
    trouble = latest;
  };
  let outcome = Promise.resolve();
  await keepTrying({ clock: systemClock, logger, what: 'set up the topics', signal, onTrouble }, () => {
    outcome = log.ensureTopics(specs);
    return outcome.catch((error) => {
      if (error instanceof HooklineError && error.code === 'LOG_UNAVAILABLE') throw error;
    });
  });
  signal.throwIfAborted();
  await outcome;
}
