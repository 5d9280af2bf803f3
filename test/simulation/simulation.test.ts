import { checkGuarantees } from '@hookline/testkit/guarantees';
import { climateOf, simulate } from './simulate.ts';

/** `SEED=17` replays one seed, and `SEED=1000-5000` searches a range. */
const [first, last = first] = (process.env.SEED ?? '1-300').split('-').map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);

test.each(seeds.map((seed) => [seed, climateOf(seed)]))('the guarantees hold with SEED=%d (%s)', async (seed) => {
  expect(checkGuarantees(await simulate(seed)).deliveries).toBeGreaterThan(0);
});

test('a seed plays the same way each time', async () => {
  const [once, again] = [await simulate(2), await simulate(2)];
  expect(again.requests).toEqual(once.requests);
  expect(again.history).toEqual(once.history);
});
