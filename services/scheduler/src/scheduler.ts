import { every, messageOf, SECOND, type Service } from '@hookline/core';
import { lossCounter } from '@hookline/log';
import type { Registry } from 'prom-client';
import { type LaneDeps, watchLanes } from './lanes.ts';

const TOPIC_CHECK_MS = 30 * SECOND;

export interface SchedulerDeps extends LaneDeps {
  metrics: Registry;
  scheduleMs: readonly number[];
}

/**
 * Watches the wait topic and every retry topic that exists, not only those of this process's schedule: what waits in
 * the tiers of another schedule is delivered all the same.
 */
export function startScheduler(deps: SchedulerDeps): Service {
  const { log, topics, clock, logger } = deps;
  const onLoss = lossCounter(deps.metrics);
  const own = [topics.wait, ...deps.scheduleMs.map((delayMs) => topics.retry(delayMs))];
  let watched: string[] = [];
  let lanes: Service | undefined;
  let stopped = false;
  let checking: Promise<void> | undefined;

  async function watchExisting(): Promise<void> {
    const listed = await log.listTopics().catch((error) => {
      logger.warn({}, `cannot look for retry topics: ${messageOf(error)}`);
      return watched;
    });
    const wanted = [...new Set([...own, ...listed.filter(topics.isRetry)])].sort();
    if (wanted.join() === watched.join()) return;
    watched = wanted;
    await lanes?.stop();
    lanes = stopped ? undefined : watchLanes(deps, watched, onLoss);
  }

  function check(): void {
    checking ??= watchExisting().finally(() => {
      checking = undefined;
    });
  }

  check();
  const stopChecking = every(clock, TOPIC_CHECK_MS, check);
  return {
    trouble: () => (lanes ? lanes.trouble() : 'the scheduler is looking for its topics'),
    async stop() {
      stopped = true;
      stopChecking();
      await checking;
      await lanes?.stop();
    },
  };
}
