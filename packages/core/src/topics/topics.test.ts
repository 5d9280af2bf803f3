import fc from 'fast-check';
import { DEFAULT_SCHEDULE_MS } from '../attempts/outcome.ts';
import { formatDuration, HOUR, parseDuration } from '../duration.ts';
import { SHORTEST_WAIT_MS, waitLane } from './lanes.ts';
import { partitionOf, topicNames } from './topics.ts';

const topics = topicNames('hookline');

test('retry topics are named after their delay', () => {
  expect([...DEFAULT_SCHEDULE_MS, 1000, 90_000, 24 * HOUR].map(topics.retry)).toEqual(
    ['30s', '2m', '10m', '1h', '6h', '1s', '90s', '24h'].map((name) => `hookline.retry-${name}`),
  );
  expect(['hookline.retry-500ms', 'hookline.retry-x.retry-1s', 'other.retry-1s'].map(topics.isRetry)).toEqual([
    true,
    false,
    false,
  ]);
});

test('a duration survives being written and read', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e6 }), fc.constantFrom(1, 1000, HOUR), (count, unit) => {
      expect(parseDuration(formatDuration(count * unit))).toBe(count * unit);
    }),
    { seed: 5 },
  );
  expect([' 1H 30m', '1.5h', '30', '', 'soon', '-1s'].map(parseDuration)).toEqual([5400e3, 5400e3, ...Array(4)]);
});

test('any wait is reached through the lanes, never early and less than the shortest lane late', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 6 * HOUR }), (waitMs) => {
      let rest = waitMs;
      let hops = 0;
      for (; rest > 0; hops++) rest -= waitLane(rest).delayMs;
      return rest > -SHORTEST_WAIT_MS && hops <= 23;
    }),
    { seed: 6 },
  );
});

test('webhooks with similar ids spread evenly over the partitions', () => {
  const counts = Array(6).fill(0);
  for (let index = 0; index < 6000; index++) counts[partitionOf(`wh_${index}`, 6)]++;
  expect(Math.max(...counts) - Math.min(...counts)).toBeLessThan(150);
});
