import { startProgram, startTrial } from './trial.ts';

/** The same on both logs. */
export function describeRestarts(log: 'embedded' | 'kafka', { times, eventsPerSecond }) {
  const limitMs = (90 + 30 * times) * 1000;

  describe(`${log} log`, () => {
    test(
      `kill -9, ${times}×, loses nothing`,
      async () => {
        const hookline = await startProgram({ log });
        const trial = await startTrial(hookline, eventsPerSecond);
        for (let count = 0; count < times; count++) {
          await trial.kill();
          await hookline.restart();
          await trial.flows();
        }
        await trial.verdict({ mayRepeat: () => true });
      },
      limitMs,
    );

    test(
      `SIGTERM, ${times}×, loses and repeats nothing`,
      async () => {
        const hookline = await startProgram({ log });
        const trial = await startTrial(hookline, eventsPerSecond);
        for (let count = 0; count < times; count++) {
          expect(await hookline.stop()).toBe(0);
          await hookline.restart();
          await trial.flows();
        }
        await trial.verdict();
      },
      limitMs,
    );
  });
}
