import { MINUTE } from '@hookline/core';
import { startClickHouseFront } from '@hookline/testkit/clickhouse-front';
import { afterTest, readiness, startProgram, startTrial } from './trial.ts';

test(
  'while ClickHouse is down deliveries and retries go on, and their rows appear later, once each',
  async () => {
    const clickhouse = await startClickHouseFront();
    afterTest(() => clickhouse.close());
    const hookline = await startProgram({ env: { HOOKLINE_CLICKHOUSE_URL: clickhouse.url } });
    const trial = await startTrial(hookline, 100);

    await clickhouse.stop();
    await readiness(hookline, 'degraded', /clickhouse/i);
    await trial.flows();
    expect((await hookline.api.request('GET', 'deliveries')).status).toBe(503);
    expect(hookline.output()).toMatch(/"level":"(warn|error)".*clickhouse/i);

    await clickhouse.restart();
    await readiness(hookline, 'ready');
    await trial.verdict();
    expect(trial.answers.filter(({ status }) => status !== 202)).toEqual([]);
  },
  2 * MINUTE,
);
