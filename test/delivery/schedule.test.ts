import { DEFAULT_SCHEDULE_MS, HOUR, MINUTE, SECOND } from '@hookline/core';
import { startPipeline, topics } from './pipeline.ts';

const failing = () => ({ status: 500 });
const statuses = (pipeline) => pipeline.facts().map(({ status }) => status);

test('the default schedule makes six jittered attempts through its five topics, and then a dead letter', async () => {
  const pipeline = await startPipeline();
  pipeline.webhook('a', failing);
  await pipeline.publish('a', 60);
  await pipeline.clock.advance(8 * HOUR);

  const runs = Object.values(
    Object.fromEntries(
      pipeline.requests('a').map(({ id }) => [id, pipeline.requests('a').filter((request) => request.id === id)]),
    ),
  );
  expect(runs).toHaveLength(60);
  for (const run of runs) expect(run.map(({ attempt }) => attempt)).toEqual([1, 2, 3, 4, 5, 6]);
  for (const [step, name] of ['30s', '2m', '10m', '1h', '6h'].entries()) {
    const shares = runs.map((run) => (run[step + 1].at - run[step].at) / DEFAULT_SCHEDULE_MS[step]);
    expect(Math.min(...shares)).toBeGreaterThanOrEqual(0.9);
    expect(Math.max(...shares)).toBeLessThanOrEqual(1.1);
    expect(Math.max(...shares) - Math.min(...shares)).toBeGreaterThan(0.15);
    const waited = pipeline.log.records(`hookline.retry-${name}`);
    expect(waited).toHaveLength(60);
    expect(new Set(pipeline.entries(`hookline.retry-${name}`).map(({ attempt }) => attempt))).toEqual(
      new Set([step + 2]),
    );
  }
  expect(pipeline.deadLetters()).toHaveLength(60);
  expect(pipeline.deadLetters()[0]).toMatchObject({
    webhookId: 'a',
    code: 'WEBHOOK_EXHAUSTED',
    lastAttemptCode: 'WEBHOOK_REJECTED',
    reason: 'the receiver answered 500 Internal Server Error',
    attempts: 6,
  });
});

test('410 ends the delivery without a dead letter', async () => {
  const pipeline = await startPipeline();
  pipeline.webhook('a', () => ({ status: 410 }));
  await pipeline.publish('a');
  await pipeline.clock.advance(MINUTE);
  expect(pipeline.facts()).toMatchObject([{ status: 'gone', code: 'WEBHOOK_REJECTED' }]);
  expect(pipeline.deadLetters()).toEqual([]);
});

test.each([
  ['100', 100 * SECOND, 100.5 * SECOND],
  ['1', 27 * SECOND, 33 * SECOND],
])('Retry-After: %s lengthens a delay and never shortens it', async (wish, least, most) => {
  const pipeline = await startPipeline();
  pipeline.webhook('a', ({ attempt }) => (attempt === 1 ? { status: 429, headers: { 'retry-after': wish } } : {}));
  await pipeline.publish('a');
  await pipeline.clock.advance(3 * MINUTE);
  const [first, second] = pipeline.requests('a');
  expect(second.at - first.at).toBeGreaterThanOrEqual(least);
  expect(second.at - first.at).toBeLessThanOrEqual(most);
  expect(second.at).toBeGreaterThanOrEqual(pipeline.facts()[0].nextAttemptAt);
});

test('a waiting retry follows a changed URL, and ends when its webhook is disabled or deleted', async () => {
  const pipeline = await startPipeline();
  for (const name of ['moved', 'off', 'deleted']) {
    pipeline.webhook(name, ({ url }) => ({ status: url.endsWith('new') ? 200 : 500 }));
    await pipeline.publish(name);
  }
  await pipeline.clock.advance(SECOND);
  pipeline.change('moved', { url: 'http://moved/new' });
  pipeline.change('off', { enabled: false });
  pipeline.state.webhooks.delete('deleted');
  await pipeline.clock.advance(MINUTE);

  const last = (name) => pipeline.facts().findLast(({ webhookId }) => webhookId === name);
  expect(last('moved')).toMatchObject({ status: 'delivered', attempt: { url: 'http://moved/new', number: 2 } });
  expect(last('off')).toMatchObject({ status: 'undelivered', code: 'WEBHOOK_DISABLED' });
  expect(last('deleted')).toMatchObject({ status: 'cancelled' });
  expect([pipeline.requests('off').length, pipeline.requests('deleted').length]).toEqual([1, 1]);
  expect(pipeline.deadLetters()).toMatchObject([{ webhookId: 'off', attempts: 1 }]);
});

test('after a change of schedule, what waits in the old topics is still delivered', async () => {
  const pipeline = await startPipeline();
  pipeline.webhook('a', failing);
  await pipeline.publish('a');
  await pipeline.clock.advance(SECOND);
  await pipeline.restart([SECOND, SECOND, SECOND]);
  await pipeline.clock.advance(MINUTE);
  expect(statuses(pipeline)).toEqual(['retrying', 'retrying', 'retrying', 'undelivered']);
  expect(pipeline.log.records(topics.retry(SECOND))).toHaveLength(2);
});

test('a repeat is not sent again, but publishing a dead letter again restarts it', async () => {
  const pipeline = await startPipeline({ scheduleMs: [SECOND] });
  const event = '{"id":"e","event":"a","data":1}';
  let status = 500;
  pipeline.webhook('a', () => ({ status }));
  await pipeline.append(Array(20).fill(event));
  await pipeline.clock.advance(5 * SECOND);
  status = 200;
  for (let round = 0; round < 2; round++) {
    await pipeline.append([pipeline.deadLetters()[0].body]);
    await pipeline.clock.advance(5 * SECOND);
  }
  expect(statuses(pipeline)).toEqual(['retrying', 'undelivered', 'delivered']);
});

test('while the log is down an outcome holds its offset, and is written afterwards', async () => {
  const pipeline = await startPipeline({ scheduleMs: [SECOND] });
  pipeline.webhook('a', ({ attempt }) => ({ status: attempt === 1 ? 500 : 200, afterMs: 100 }));
  await pipeline.publish('a');
  await pipeline.clock.until(() => pipeline.requests('a').length === 1);
  pipeline.log.down = true;
  await pipeline.clock.advance(MINUTE);
  expect(pipeline.troubles()).not.toEqual([]);
  pipeline.log.down = false;
  await pipeline.clock.advance(10 * SECOND);
  expect(statuses(pipeline)).toEqual(['retrying', 'delivered']);
  expect(pipeline.troubles()).toEqual([]);
});

test('a record of a newer format waits with a message, and a foreign one is passed over', async () => {
  const pipeline = await startPipeline();
  const newer = Buffer.from([2, 0, 0, 0, 2, ...Buffer.from('[]')]);
  await pipeline.log.append(
    [Buffer.from('hello'), newer].map((value) => ({ topic: topics.deliveries, partition: 0, value })),
  );
  await pipeline.clock.advance(SECOND);
  expect(pipeline.troubles()).toEqual([expect.stringMatching(/waits at offset 1: .*format 2.*upgrade/)]);
  expect((await pipeline.log.committed(topics.group('dispatcher'), topics.deliveries))[0]).toBe(1);
});

test('the topic of an earlier schedule is let go once it has been deleted', async () => {
  const pipeline = await startPipeline({ scheduleMs: [SECOND] });
  await pipeline.restart([2 * SECOND]);
  await pipeline.clock.advance(SECOND);
  const consume = jest.spyOn(pipeline.log, 'consume');
  const left = (await pipeline.log.listTopics()).filter((topic) => topic !== topics.retry(SECOND));
  jest.spyOn(pipeline.log, 'listTopics').mockResolvedValue(left);
  await pipeline.clock.advance(MINUTE);
  expect(consume.mock.calls).toMatchObject([[{ topics: [topics.retry(2 * SECOND), topics.wait] }]]);
});
