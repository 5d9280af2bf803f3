import type { Clock, Config, DeliveryRef, Logger, Random, Sender, Topics } from '@hookline/core';
import type { Log } from '@hookline/log';
import type { Registry } from 'prom-client';

export interface DispatcherDeps {
  log: Log;
  topics: Topics;
  config: Config;
  sender: Sender;
  clock: Clock;
  random: Random;
  logger: Logger;
  metrics: Registry;
  scheduleMs: readonly number[];
  alertAfterMs: number;
  /** When each delivery last succeeded. Without it, a waiting copy that a replay overtook elsewhere is sent again. */
  history?: { lastSuccesses(deliveries: DeliveryRef[]): Promise<Map<string, number>> };
}
