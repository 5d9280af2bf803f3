import { join } from 'node:path';
import { systemClock } from '@hookline/core';
import { openEmbeddedLog } from '@hookline/log/embedded/index';
import { silentLogger } from '@hookline/testkit/fake-clock';

export const FIXTURES = 'test/formats/fixtures';
export const DATA = '{"n":9007199254740993,"p":10.50,"t":"ሰላም"}';
export const SECRET = `whsec_${Buffer.alloc(32, 'secret').toString('base64')}`;

/** Nothing in a fixture may expire. */
const KEPT = ['DLQ', 'INVALID', 'HISTORY_BODY', 'HISTORY_ROW'].map((name) => [`HOOKLINE_${name}_RETENTION`, '18000d']);

/** What the fixtures were written with. The keys protect nothing. */
export const SETTINGS = {
  ...Object.fromEntries(KEPT),
  HOOKLINE_MASTER_KEY: Buffer.alloc(32, 'master').toString('base64'),
  HOOKLINE_RETRY_SCHEDULE: '10s',
  HOOKLINE_TOPIC_PREFIX: 'hookline',
};

export const openLogIn = (dataDir) =>
  openEmbeddedLog({ dir: join(dataDir, 'log'), clock: systemClock, logger: silentLogger });
