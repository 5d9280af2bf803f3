import { MINUTE } from '@hookline/core';
import { eventually } from '@hookline/testkit/eventually';
import { afterTest, startProgram, startTrial } from './trial.ts';

const hasDelivered = async ({ api }) => /^hookline_attempts_total\{.*\} [1-9]/m.test(await api.get('/metrics'));

test(
  'scaling 1 → 3 → 1 loses nothing when a process is killed, and also repeats nothing when one is stopped',
  async () => {
    const first = await startProgram({ log: 'kafka' });
    const trial = await startTrial(first);
    const env = { HOOKLINE_ROLES: 'router,dispatcher,scheduler' };
    const others = [];
    for (let count = 0; count < 2; count++) {
      const other = await first.join({ env });
      afterTest(() => other.close());
      others.push(other);
    }
    await eventually(async () => (await Promise.all(others.map(hasDelivered))).every(Boolean));
    // Each of these outlasts the whole schedule, so what the joins repeated has run its course.
    await trial.flows();
    await trial.flows();

    const stoppedAt = Date.now();
    expect(await others[0].stop()).toBe(0);
    await trial.flows();
    const killedAt = Date.now();
    await trial.kill(others[1]);
    await trial.flows();
    await trial.verdict({ mayRepeat: ({ at }) => at < stoppedAt || at > killedAt });
  },
  3 * MINUTE,
);
