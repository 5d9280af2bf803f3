import { setTimeout as delay } from 'node:timers/promises';
import { startProgress } from '../terminal/progress.ts';

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 500;

/** Asks after long work until it is no longer `running`, and shows how far it has come. */
export async function follow<Work extends { state: string }>(
  started: Work,
  ask: () => Promise<Work>,
  progressOf: (work: Work) => [share: number | undefined, text: string],
): Promise<Work> {
  const progress = startProgress();
  let work = started;
  try {
    for (let pauseMs = FIRST_PAUSE_MS; work.state === 'running'; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      progress.show(...progressOf(work));
      await delay(pauseMs);
      work = await ask();
    }
  } finally {
    progress.clear();
  }
  return work;
}
