import type { Clock, Config, Logger, Topics } from '@hookline/core';
import type { History } from '@hookline/history';
import type { Log } from '@hookline/log';
import type { Registry } from 'prom-client';

export interface RecorderDeps {
  log: Log;
  topics: Topics;
  history: Pick<History, 'kind' | 'storeId' | 'trouble' | 'record' | 'recordBundles' | 'wholeSince' | 'markWholeSince'>;
  config: Pick<Config, 'caughtUp' | 'cancellations'> & {
    /** Newest first. */
    rules: { listCancellations(query: { erases: true; limit: 1 }): { data: readonly { createdAt: number }[] } };
  };
  clock: Clock;
  logger: Logger;
  metrics: Registry;
}
