import { HooklineError, type Service } from '@hookline/core';
import { keepTrying } from '@hookline/log';
import { Gauge } from 'prom-client';
import { type RouterDeps, routeTopic } from '../router.ts';
import type { Readers } from './readers.ts';
import { type SourceStarts, startFinder } from './start-position.ts';

export interface SourcesDeps extends RouterDeps {
  config: RouterDeps['config'] & SourceStarts;
  readers: Pick<Readers, 'sources'>;
}

/**
 * Routes each source with a consumer group of its own. They keep the process unready only until their starts are fixed.
 * Any other trouble is logged and shown by a gauge, since an unready process would take the other sources down with it.
 */
export function startSources(deps: SourcesDeps): Service {
  const running = deps.readers.sources.map((reader) => startSource(deps, reader));
  new Gauge({
    name: 'hookline_source_up',
    help: 'Whether a source topic is being read: 1, or 0 while it waits for something.',
    labelNames: ['topic'],
    registers: [deps.metrics],
    collect() {
      for (const { topic, isUp } of running) this.set({ topic }, Number(isUp()));
    },
  });
  return {
    trouble() {
      const unfixed = running.find(({ holdsReadiness }) => holdsReadiness());
      return unfixed && `the start of the source ${unfixed.topic} is not fixed yet`;
    },
    stop: async () => void (await Promise.all(running.map(({ stop }) => stop()))),
  };
}

/** An outage passes by itself. A topic that is missing or forbidden waits for a person. */
const needsAPerson = (error: unknown) => error instanceof HooklineError && error.code !== 'LOG_UNAVAILABLE';

function startSource(deps: SourcesDeps, { source, read, waits }: Readers['sources'][number]) {
  const { log, topics, config, clock, logger } = deps;
  const { topic } = source;
  const stopping = new AbortController();
  const findStart = startFinder(source, log, config, () => clock.now());
  let holdsReadiness = true;
  let router: Service | undefined;

  async function begin(): Promise<void> {
    const offsets = await findStart().catch((error) => {
      if (needsAPerson(error)) holdsReadiness = false;
      throw error;
    });
    holdsReadiness = false;
    // Throws, by name, for a topic that is missing or forbidden.
    await log.ranges(topic);
    if (stopping.signal.aborted) return;
    const group = topics.group(`source.${topic}`);
    router = routeTopic(deps, { topic, group, read, waits, startAt: ({ partition }) => offsets[partition] });
  }
  void keepTrying({ clock, logger, what: `read the source ${topic}`, signal: stopping.signal }, begin);

  return {
    topic,
    holdsReadiness: () => holdsReadiness,
    isUp: () => router !== undefined && router.trouble() === undefined,
    async stop() {
      stopping.abort();
      await router?.stop();
    },
  };
}
