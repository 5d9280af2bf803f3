import { MINUTE } from '@hookline/core';
import { startKafka, type TestKafka } from '@hookline/testkit/kafka/start-kafka';
import { readiness, startProgram, startTrial } from './trial.ts';

/** Three brokers and the program share a small machine. */
const EVENTS_PER_SECOND = 100;

describe('three brokers', () => {
  let kafka: TestKafka;
  beforeAll(async () => {
    kafka = await startKafka({ brokers: 3 });
  }, 4 * MINUTE);
  afterAll(() => kafka?.stop());
  const start = (until = 'ready') =>
    startProgram({ log: 'kafka', until, env: { HOOKLINE_KAFKA_BROKERS: kafka.brokers.join() } });

  test(
    'leader moves, a reassignment of replicas and a killed broker lose nothing',
    async () => {
      const hookline = await start();
      const trial = await startTrial(hookline, EVENTS_PER_SECOND);
      await kafka.moveLeaders();
      await trial.flows();
      await kafka.moveReplicas(hookline.prefix);
      await trial.flows();

      const [{ leader }] = await kafka.partitions('__consumer_offsets');
      const coordinator = kafka.nodes.find(({ id }) => id === leader);
      await coordinator.kill();
      await trial.flows();
      await coordinator.start();
      await kafka.settled();
      await trial.verdict({ mayRepeat: () => true });
    },
    6 * MINUTE,
  );

  test(
    'in a full outage a running process refuses events, a new one waits, and both carry on by themselves',
    async () => {
      const hookline = await start();
      const trial = await startTrial(hookline, EVENTS_PER_SECOND);
      await kafka.killAll();
      const refusalMs = await trial.refusal();
      await readiness(hookline, 'unready', /kafka/i);
      expect(hookline.output()).toMatch(/"level":"(warn|error)".*kafka/i);

      const newcomer = await start('listening');
      await readiness(newcomer, 'starting', /kafka/i);
      expect((await newcomer.api.request('POST', 'events', { event: 'a', data: 1 })).status).toBe(503);

      await kafka.startAll();
      await trial.flows();
      await Promise.all([readiness(hookline, 'ready'), readiness(newcomer, 'ready')]);
      await trial.verdict({ mayRepeat: () => true, refusalMs });
      await (await startTrial(newcomer, EVENTS_PER_SECOND)).verdict({ process: 'the new one' });
    },
    6 * MINUTE,
  );
});
