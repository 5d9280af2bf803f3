import { join } from 'node:path';
import { decodeDeadLetter, SECOND, systemClock } from '@hookline/core';
import { openEmbeddedLog } from '@hookline/log/embedded/index';
import { eventually } from '@hookline/testkit/eventually';
import { silentLogger as logger } from '@hookline/testkit/fake-clock';
import { brokenGuarantees, checkGuarantees, type Run } from '@hookline/testkit/guarantees';
import { startHookline } from '@hookline/testkit/hookline';
import { openTestLog } from '@hookline/testkit/kafka/test-log';
import { readAll } from '@hookline/testkit/log-contract';
import { SCHEDULE, startLoad } from './load.ts';

/** History may lack a request that arrived this near to a kill. It allows for a busy machine. */
const CUT_OFF_MS = 5 * SECOND;
const ROWS_A_QUERY = 5000;

const cleanups: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/** Runs when the present test has ended, however it ends. */
export const afterTest = (cleanup: () => unknown) => void cleanups.push(cleanup);

export async function startProgram({ env = {}, ...options } = {}) {
  const hookline = await startHookline({ ...options, env: { HOOKLINE_RETRY_SCHEDULE: SCHEDULE.text, ...env } });
  afterTest(() => hookline.close());
  return hookline;
}

/** Waits until `/readyz` gives this status and, if a pattern is given, a trouble that matches it. */
export const readiness = (hookline, status: string, trouble?: RegExp) =>
  eventually(
    async () => {
      const answer = await hookline.api.request('GET', '/readyz');
      expect(answer.body).toMatchObject({ status });
      expect(answer.status).toBe(['ready', 'degraded'].includes(status) ? 200 : 503);
      if (trouble) expect(answer.body.troubles.join('\n')).toMatch(trouble);
    },
    { timeoutMs: 120 * SECOND, intervalMs: 200 },
  );

/** Puts the running program under load. The test then does its worst, and `verdict` checks every guarantee. */
export async function startTrial(hookline, eventsPerSecond = 200) {
  const load = await startLoad(hookline, eventsPerSecond);
  afterTest(() => load.close());
  const kills: number[] = [];
  await load.flows();

  async function observe(mayRepeat: Run['mayRepeat']): Promise<Run> {
    const history = await readHistory(hookline.api);
    const wasCutOff = (at: number) => kills.some((killedAt) => Math.abs(killedAt - at) < CUT_OFF_MS);
    const requests = load.requests().map((request) => ({ ...request, cutOff: wasCutOff(request.at) }));
    return {
      scheduleMs: SCHEDULE.ms,
      events: load.events,
      requests,
      history,
      deadLetters: [],
      mayRepeat,
    };
  }

  return {
    ...load,
    async kill(target = hookline) {
      await target.kill();
      kills.push(Date.now());
    },
    /** Stops the program, and prints what was measured. By default no attempt may have been repeated. */
    async verdict({ mayRepeat, ...measured }: Pick<Run, 'mayRepeat'> & Record<string, unknown> = {}) {
      await load.stopPublishing();
      let run: Run;
      const isAtRest = async () => {
        run = await observe(mayRepeat);
        // The dead letters are read afterwards, since the embedded log has one reader at a time.
        return brokenGuarantees(run).every(({ guarantee }) => guarantee === 'each end is earned');
      };
      // When it does not come to rest, the check below says why.
      await eventually(isAtRest, { timeoutMs: 45 * SECOND, intervalMs: 500 }).catch((error) => {
        if (!run) throw error;
      });
      expect(await hookline.stop()).toBe(0);
      const counts = checkGuarantees({ ...run, deadLetters: await readDeadLetters(hookline) });
      const acknowledged = load.events.filter((event) => event.acknowledged).length;
      const figures = Object.entries({ eventsPerSecond, acknowledged, ...counts, ...measured });
      const title = expect.getState().currentTestName;
      process.stdout.write(`${title}: ${figures.map((figure) => figure.join(' ')).join(', ')}\n`);
    },
  };
}

async function readHistory(api): Promise<Run['history']> {
  const rows = await api.all('deliveries?limit=1000');
  const attempts = new Map<string, Run['history'][number]['attempts']>();
  const parts = Math.ceil(rows.length / ROWS_A_QUERY);
  for (let part = 0; part < parts; part++) {
    const query = `SELECT delivery_id, groupArray([number, ifNull(response_status, 0)]) AS made FROM attempts
      WHERE cityHash64(delivery_id) % ${parts} = ${part} GROUP BY delivery_id`;
    for (const { delivery_id, made } of (await api.post('sql', { query })).data) {
      attempts.set(
        delivery_id,
        made.map(([number, status]) => ({ number, status: status || undefined })),
      );
    }
  }
  return rows.map(({ id, webhookId, eventId, status }) => ({
    webhookId,
    eventId,
    status,
    attempts: attempts.get(id) ?? [],
  }));
}

async function readDeadLetters({ brokers, dataDir, topics }) {
  const log = brokers
    ? await openTestLog({ brokers: brokers.split(',') })
    : await openEmbeddedLog({ dir: join(dataDir, 'log'), clock: systemClock, logger });
  afterTest(() => log.close());
  return (await readAll(log, topics.dlq)).map(decodeDeadLetter);
}
