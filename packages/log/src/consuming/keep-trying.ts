import { type Clock, type Logger, messageOf, sleep } from '@hookline/core';

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 2000;

export interface Trying {
  clock: Clock;
  logger: Logger;
  /** Completes "cannot …" in the log and in `/readyz`. */
  what: string;
  /** Gives up, after the try that is under way. */
  signal?: AbortSignal;
  /** Told of each failure, and with `undefined` of the success that ends them. */
  onTrouble?(trouble: string | undefined): void;
}

/** Repeats the work until it succeeds. False only when `signal` aborted first. */
export async function keepTrying(trying: Trying, work: () => Promise<unknown>): Promise<boolean> {
  const { clock, logger, what, signal, onTrouble } = trying;
  let trouble: string | undefined;
  for (let pauseMs = FIRST_PAUSE_MS; !signal?.aborted; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    try {
      await work();
      if (trouble !== undefined) {
        logger.info({}, `can ${what} again`);
        onTrouble?.(undefined);
      }
      return true;
    } catch (error) {
      const latest = `cannot ${what}: ${messageOf(error)}`;
      if (latest !== trouble) logger.warn({}, `${latest}; trying again`);
      trouble = latest;
      onTrouble?.(trouble);
      await sleep(clock, pauseMs, signal);
    }
  }
  return false;
}
