import type { Clock, Logger } from '@hookline/core';
import type { ReplaySources } from '@hookline/replays';
import type { Registry as Metrics } from 'prom-client';

export interface ReplayerDeps extends ReplaySources {
  clock: Clock;
  logger: Logger;
  metrics: Metrics;
  /** The consumer group that fills `history`. */
  recorderGroup(): Promise<string>;
}

/** For work that lasts until `signal` aborts. */
export interface Shift extends ReplayerDeps {
  signal: AbortSignal;
  /** Repeats the work until it succeeds, and shows its failure in `/readyz` meanwhile. False when the shift ended first. */
  persist(what: string, work: () => Promise<unknown>, onTrouble?: (trouble?: string) => void): Promise<boolean>;
}
