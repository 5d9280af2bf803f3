import { DAY, HOUR, MINUTE, SECOND } from '@hookline/core';
import { startPipeline, topics } from './pipeline.ts';

const span = (requests) => requests.at(-1).at - requests[0].at;
const distinct = (requests) => new Set(requests.map(({ id }) => id)).size;
const peak = (requests) => Math.max(...requests.map(({ open }) => open));

/** How long an event for a healthy webhook waits now, in fake time. */
async function healthyWait(pipeline) {
  pipeline.webhook('healthy', () => ({}));
  const before = pipeline.requests('healthy').length;
  const at = pipeline.clock.now();
  await pipeline.publish('healthy');
  await pipeline.clock.until(() => pipeline.requests('healthy').length > before);
  return pipeline.clock.now() - at;
}

test('a rate limit paces a burst evenly, through parking, with one attempt each', async () => {
  const pipeline = await startPipeline();
  pipeline.webhook('a', () => ({ afterMs: 3 }), { rateLimit: 50 });
  await pipeline.publish('a', 1000);
  await pipeline.clock.advance(MINUTE);
  const requests = pipeline.requests('a');
  expect([requests.length, distinct(requests)]).toEqual([1000, 1000]);
  expect(span(requests)).toBeLessThan(20.5 * SECOND);
  expect(Math.min(...requests.slice(51).map(({ at }, index) => at - requests[index].at))).toBeGreaterThanOrEqual(
    SECOND,
  );
  expect(pipeline.entries(topics.wait).length).toBeGreaterThan(700);
});

test('a rate limit below one a second is kept', async () => {
  const pipeline = await startPipeline();
  pipeline.webhook('a', () => ({}), { rateLimit: 0.05 });
  await pipeline.publish('a', 10);
  await pipeline.clock.advance(4 * MINUTE);
  expect(pipeline.requests('a')).toHaveLength(10);
  expect(span(pipeline.requests('a'))).toBeGreaterThan(179 * SECOND);
});

test('a limit that is raised while a backlog waits takes effect', async () => {
  const pipeline = await startPipeline();
  pipeline.webhook('a', () => ({}), { rateLimit: 1 });
  await pipeline.publish('a', 2000);
  await pipeline.clock.advance(5 * SECOND);
  pipeline.change('a', { rateLimit: null });
  await pipeline.clock.advance(10 * SECOND);
  expect(distinct(pipeline.requests('a'))).toBe(2000);
});

test('maxConcurrency holds across first attempts, retries and replays, and is used to the full', async () => {
  const pipeline = await startPipeline({ scheduleMs: [SECOND] });
  pipeline.webhook(
    'a',
    ({ attempt, id }) => ({ status: attempt === 1 && id.endsWith('0') ? 500 : 200, afterMs: 200 }),
    { maxConcurrency: 5 },
  );
  await pipeline.publish('a', 1000);
  await pipeline.clock.advance(SECOND);
  await pipeline.replay(pipeline.entries(topics.deliveries).slice(0, 9), { force: true });
  await pipeline.clock.advance(MINUTE);
  const requests = pipeline.requests('a');
  expect([distinct(requests), peak(requests)]).toEqual([1000, 5]);
  expect(span(requests.slice(0, 1100))).toBeLessThan(1.05 * 1100 * 40);
});

test('a hanging webhook with a backlog delays no neighbour, holds no commit back for long, and drains on recovery', async () => {
  const pipeline = await startPipeline();
  let hanging = true;
  pipeline.webhook('a', () => (hanging ? 'hang' : { afterMs: 50 }));
  await pipeline.publish('a', 5000);
  await pipeline.clock.advance(30 * SECOND);
  expect(await healthyWait(pipeline)).toBe(0);
  await pipeline.clock.advance(SECOND);
  const ends = (await pipeline.log.ranges(topics.deliveries)).map(({ end }) => end || undefined);
  expect(await pipeline.log.committed(topics.group('dispatcher'), topics.deliveries)).toEqual(ends);

  await pipeline.clock.advance(30 * SECOND);
  expect(peak(pipeline.requests('a').slice(-10))).toBe(8);
  hanging = false;
  await pipeline.clock.advance(3 * MINUTE);
  expect(pipeline.facts().filter(({ status, webhookId }) => status === 'delivered' && webhookId === 'a')).toHaveLength(
    5000,
  );
  expect(peak(pipeline.requests('a').slice(-2000))).toBe(64);
});

test('hanging webhooks never take the last sockets', async () => {
  const pipeline = await startPipeline({ capacity: 200 });
  for (let index = 0; index < 50; index++) {
    pipeline.webhook(`h${index}`, () => 'hang');
    await pipeline.publish(`h${index}`, 100);
  }
  for (let round = 0; round < 5; round++) {
    await pipeline.clock.advance(7 * SECOND);
    expect(await healthyWait(pipeline)).toBe(0);
  }
});

test('running short of sockets costs no attempt', async () => {
  const pipeline = await startPipeline();
  let shortages = 3;
  pipeline.webhook('a', () => (shortages-- > 0 ? { kind: 'shortage', reason: 'EMFILE' } : {}));
  await pipeline.publish('a');
  await pipeline.clock.advance(5 * SECOND);
  expect(pipeline.facts()).toMatchObject([{ status: 'delivered', attempt: { number: 1 } }]);
});

test.each([
  [500, 'dead-letters'],
  [200, 'keeps'],
])('with a receiver that answers %d, a day of waiting %s a delivery', async (status) => {
  const pipeline = await startPipeline({ scheduleMs: [6 * HOUR, 6 * HOUR, 6 * HOUR, 6 * HOUR, 6 * HOUR] });
  pipeline.webhook('a', () => ({ status }), { rateLimit: 1 / 3600 });
  await pipeline.publish('a', 40);
  await pipeline.clock.advance(DAY - MINUTE);
  expect(pipeline.deadLetters()).toEqual([]);
  await pipeline.clock.advance(2 * HOUR);
  const waited = pipeline.deadLetters().filter(({ reason }) => reason.startsWith('waited 24 hours'));
  expect(waited.length > 10).toBe(status === 500);
  expect(waited).toHaveLength(pipeline.deadLetters().length);
});

test('a graceful stop with a backlog repeats nothing and loses nothing', async () => {
  const pipeline = await startPipeline();
  pipeline.webhook('slow', () => ({ afterMs: 300 }), { maxConcurrency: 10 });
  pipeline.webhook('quick', () => ({}));
  for (let round = 0; round < 100; round++) for (const name of ['slow', 'quick']) await pipeline.publish(name, 3);
  await pipeline.clock.advance(SECOND);
  await pipeline.restart();
  await pipeline.clock.advance(MINUTE);
  for (const name of ['slow', 'quick'])
    expect([pipeline.requests(name).length, distinct(pipeline.requests(name))]).toEqual([300, 300]);
});
