import { MINUTE } from '@hookline/core';
import { eventually } from '@hookline/testkit/eventually';
import { afterTest, startProgram, startTrial } from './trial.ts';

const hasDelivered = async ({ api }) => /^hookline_attempts_total\{.*\} [1-9]/m.test(await api.get('/metrics'));

test(
  'scaling 1 → 3 → 1, with one process stopped and one killed, loses nothing',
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
    await trial.flows();

    expect(await others[0].stop()).toBe(0);
    await trial.flows();
    await trial.kill(others[1]);
    await trial.flows();
    await trial.verdict({ repeats: true });
  },
  3 * MINUTE,
);
