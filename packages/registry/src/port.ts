import type { Clock, Config, Logger, Service, Topics } from '@hookline/core';
import type { Log } from '@hookline/log';
import type { Keys } from './keys/port.ts';
import type { Replays } from './replays/port.ts';
import type { Rules } from './rules/port.ts';
import type { Webhooks } from './webhooks/port.ts';

export interface RegistryOptions {
  /** The config topic exists already. */
  log: Log;
  topics: Topics;
  clock: Clock;
  logger: Logger;
  /** 32 bytes. */
  masterKey: Buffer;
  /** Keys that `masterKey` replaces. The first start without them retires them. */
  previousMasterKeys?: readonly Buffer[];
  /** How long a check of the topic stays good, and so how long a write waits. 20 with Kafka; the same in every process. */
  leaseMs: number;
  /** Gives up a start that is waiting for the log. */
  signal?: AbortSignal;
}

/**
 * The config topic in memory. Reads are synchronous: wait for `caughtUp()` first to see what other processes have
 * acknowledged. A write catches up by itself and resolves once every process will see it. It rejects with a `Refusal`,
 * or within seconds with another error while the log is down.
 */
export interface Registry extends Config, Service {
  webhooks: Webhooks;
  keys: Keys;
  rules: Rules;
  replays: Replays;
  /** Where each partition of a source topic starts, once that is fixed. */
  sourceStart(topic: string): readonly number[] | undefined;
  /** Resolves with the offsets that hold: these, unless others were stored first. */
  fixSourceStart(topic: string, offsets: readonly number[]): Promise<readonly number[]>;
  /** Calls back after records have been applied, until the result is called. */
  onChange(listener: () => void): () => void;
  /** Removes expired link keys, old replays and other leftovers from the topic. The replayer calls it. */
  sweep(): Promise<void>;
}
