import type { Log } from '@hookline/log';
import { brokenGuarantees } from '@hookline/testkit/guarantees';
import { Repeats } from '../../services/dispatcher/src/repeats.ts';
import { simulate } from './simulate.ts';

const LOST = 'every acknowledged event reaches an end';

afterEach(() => jest.restoreAllMocks());

/** The first seed that loses a delivery. Each of these seeds passes without a planted bug. */
async function seedThatLoses(tamper?: (log: Log) => Log) {
  for (let seed = 1; seed <= 40; seed++) {
    if (brokenGuarantees(await simulate(seed, tamper)).some(({ guarantee }) => guarantee === LOST)) return seed;
  }
}

test('catches a dispatcher that commits what it has received, not what it has finished', async () => {
  const commitsEarly = (log: Log): Log => ({
    ...log,
    consume(options) {
      if (!options.group.endsWith('dispatcher')) return log.consume(options);
      const received = new Map<string, number>();
      const consumer = log.consume({
        ...options,
        onBatch(batch) {
          received.set(`${batch.topic}/${batch.partition}`, batch.next);
          options.onBatch(batch);
        },
      });
      const early = (at) => ({ ...at, offset: received.get(`${at.topic}/${at.partition}`) });
      return { ...consumer, commit: (offsets) => consumer.commit(offsets.map(early)) };
    },
  });
  expect(await seedThatLoses(commitsEarly)).toBeDefined();
});

test('catches a failed write to a retry topic that is not made again', async () => {
  const dropsRetries = (log: Log): Log => ({
    ...log,
    async append(records) {
      const isRetry = ({ topic }) => topic.includes('.retry-');
      await log.append(records.filter(isRetry)).catch(() => {});
      return log.append(records.filter((record) => !isRetry(record)));
    },
  });
  expect(await seedThatLoses(dropsRetries)).toBeDefined();
});

test('catches a repeat filter that takes a parked delivery for a repeat of itself', async () => {
  const { claim } = Repeats.prototype;
  jest.spyOn(Repeats.prototype, 'claim').mockImplementation(function (delivery, rules) {
    return claim.call(this, { ...delivery, hop: delivery.attempt }, rules);
  });
  expect(await seedThatLoses()).toBeDefined();
});

test('catches a repeat filter that remembers across a rebalance', async () => {
  jest.spyOn(Repeats.prototype, 'clear').mockImplementation(() => {});
  expect(await seedThatLoses()).toBeDefined();
});
