import { DAY, decodeInvalidRecord, HOUR, MINUTE, SECOND } from '@hookline/core';
import { startPipeline, topics } from './pipeline.ts';

describe('routing', () => {
  test('an invalid record goes to its topic with its reason and origin, and the partition moves on', async () => {
    const pipeline = await startPipeline();
    pipeline.webhook('a', () => ({}));
    await pipeline.append(['{"event":', null, '{"event":"a","data":1}', '{"event":"nobody","data":1}']);
    await pipeline.clock.advance(SECOND);
    expect(pipeline.log.records(topics.invalid).map(decodeInvalidRecord)).toMatchObject([
      {
        value: Buffer.from('{"event":'),
        reason: expect.stringContaining('not JSON'),
        origin: { topic: topics.events, offset: 0 },
      },
      { value: null, reason: 'the record has no value', origin: { offset: 1 } },
    ]);
    expect(pipeline.requests('a')).toHaveLength(1);
    const events = pipeline.entries(topics.attempts).filter(({ kind }) => kind === 'event');
    expect(events.map(({ webhookIds, invalid }) => (invalid ? 'invalid' : webhookIds))).toEqual([
      'invalid',
      'invalid',
      ['a'],
      [],
    ]);
  });

  test('a record without an id gets the same one when it is read again', async () => {
    const pipeline = await startPipeline();
    pipeline.webhook('a', () => ({}));
    await pipeline.append(['{"event":"a","data":1}', '{"event":"a","data":1}']);
    await pipeline.clock.settle();
    pipeline.log.rebalance(topics.group('router'));
    await pipeline.clock.advance(SECOND);
    const [one, other, ...again] = pipeline.entries(topics.deliveries).map(({ eventId }) => eventId);
    expect(one).not.toBe(other);
    expect(again).toEqual([one, other]);
    expect(pipeline.requests('a')).toHaveLength(2);
  });

  test('an event published before activeFrom does not match', async () => {
    const pipeline = await startPipeline();
    pipeline.webhook('a', () => ({}), { activeFrom: pipeline.clock.now() + SECOND });
    for (let round = 0; round < 2; round++) {
      await pipeline.publish('a');
      await pipeline.clock.advance(SECOND);
    }
    expect(pipeline.requests('a').map(({ id }) => id)).toEqual(['e1']);
  });

  test('a wide fan-out reaches every webhook once', async () => {
    const pipeline = await startPipeline();
    for (let index = 0; index < 2500; index++) pipeline.webhook(`w${index}`, () => ({}), { events: ['*'] });
    await pipeline.publish('a', 5);
    await pipeline.clock.advance(SECOND);
    expect(new Set(pipeline.facts().map(({ id }) => id)).size).toBe(12_500);
    expect(pipeline.entries(topics.attempts).flatMap(({ webhookIds = [] }) => webhookIds)).toHaveLength(12_500);
  });
});

test('held deliveries use no attempt, never expire, and flow within two minutes of the lift', async () => {
  const pipeline = await startPipeline();
  pipeline.webhook('a', () => ({}));
  pipeline.state.holds = [{ scope: { event: 'a' } }];
  await pipeline.publish('a', 3);
  await pipeline.clock.advance(2 * HOUR);
  expect(pipeline.facts()).toEqual([]);
  pipeline.state.holds = [];
  await pipeline.clock.advance(70 * SECOND);
  expect(pipeline.requests('a').map(({ attempt }) => attempt)).toEqual([1, 1, 1]);
});

test('a cancellation stops what was published before it and a bulk replay, and only an erasure stops a forced one', async () => {
  const pipeline = await startPipeline();
  const sent = () => pipeline.requests('a').map(({ id }) => id);
  pipeline.webhook('a', () => ({}));
  await pipeline.publish('a');
  pipeline.state.cancellations = [{ id: 'c', scope: {}, createdAt: pipeline.clock.now(), erases: false }];
  await pipeline.clock.advance(SECOND);
  await pipeline.publish('a');
  const [cancelled] = pipeline.entries(topics.deliveries);
  await pipeline.replay([cancelled]);
  await pipeline.clock.advance(SECOND);
  expect(sent()).toEqual(['e1']);

  await pipeline.replay([cancelled], { id: 'rpl_2', force: true });
  await pipeline.clock.advance(SECOND);
  pipeline.state.cancellations[0].erases = true;
  await pipeline.replay([cancelled], { id: 'rpl_3', force: true });
  await pipeline.clock.advance(SECOND);
  expect(sent()).toEqual(['e1', 'e0']);
});

test.each([false, true])(
  'an event published again after a rule (erases: %s) runs its whole schedule',
  async (erases) => {
    const pipeline = await startPipeline();
    const publish = () => pipeline.append(['{"id":"same","event":"a","data":1}']);
    pipeline.webhook('a', () => ({ status: 500 }));
    await publish();
    await pipeline.clock.advance(SECOND);
    pipeline.state.cancellations = [{ id: 'c', scope: {}, createdAt: pipeline.clock.now(), erases }];
    await pipeline.clock.advance(10 * SECOND);
    await publish();
    await pipeline.clock.advance(MINUTE);
    expect(pipeline.requests('a').map(({ attempt }) => attempt)).toEqual([1, 1, 2]);
  },
);

test('a cancellation also stops a record that is routed long after it was published', async () => {
  const pipeline = await startPipeline();
  pipeline.webhook('a', () => ({}));
  pipeline.webhook('b', () => ({}));
  const { now } = pipeline.clock;
  pipeline.state.cancellations = [
    { id: 'c', scope: { event: 'a' }, createdAt: pipeline.clock.now() - 1, erases: false },
  ];
  const monthAgo = pipeline.clock.now() - 30 * DAY;
  pipeline.clock.now = () => monthAgo;
  const published = [pipeline.publish('a'), pipeline.publish('b')];
  pipeline.clock.now = now;
  await Promise.all(published);
  await pipeline.clock.advance(SECOND);
  expect(pipeline.log.records(topics.events).map(({ timestamp }) => timestamp)).toEqual([monthAgo, monthAgo]);
  expect([pipeline.requests('a').length, pipeline.requests('b').length]).toEqual([0, 1]);
});

test('live traffic goes ahead of a replay, which starts gently', async () => {
  const pipeline = await startPipeline();
  pipeline.webhook('a', () => ({ afterMs: 100 }), { enabled: false });
  await pipeline.publish('a', 3000);
  await pipeline.clock.advance(SECOND);
  pipeline.change('a', { enabled: true });
  await pipeline.replay(pipeline.entries(topics.deliveries));
  await pipeline.clock.advance(50);
  expect(pipeline.requests('a')).toHaveLength(2);
  await pipeline.clock.advance(3 * SECOND);
  await pipeline.publish('a');
  await pipeline.clock.settle();
  expect(pipeline.requests('a').at(-1).id).toBe('e3000');
  await pipeline.clock.advance(30 * SECOND);
  expect(pipeline.requests('a')).toHaveLength(3001);
});

test.each([
  ['history says so', async (deliveries) => new Map(deliveries.map(({ id }) => [id, 1])), 2],
  ['history is silent', () => new Promise(() => {}), 3],
  ['history fails', () => Promise.reject(new Error('down')), 3],
])('a retry that a replay overtook before a restart is dropped only if %s', async (_, lastSuccesses, requests) => {
  const pipeline = await startPipeline({ history: { lastSuccesses } });
  pipeline.webhook('a', () => ({ status: pipeline.requests('a').length === 1 ? 500 : 200 }));
  await pipeline.publish('a');
  await pipeline.clock.advance(SECOND);
  await pipeline.replay(pipeline.entries(topics.deliveries));
  await pipeline.clock.advance(SECOND);
  await pipeline.restart();
  await pipeline.clock.advance(MINUTE);
  expect(pipeline.requests('a')).toHaveLength(requests);
});

test('alerts: failing once, undelivered at doubling intervals with a count, then recovered', async () => {
  const pipeline = await startPipeline({ scheduleMs: [SECOND] });
  let status = 500;
  pipeline.webhook('a', () => ({ status }));
  pipeline.webhook('pager', () => ({ status: 500 }), { tenant: 'hookline', events: ['*'] });
  const start = pipeline.clock.now();
  for (let minute = 0; minute < 18; minute++) {
    if (minute === 17) status = 200;
    await pipeline.publish('a');
    await pipeline.clock.advance(MINUTE);
    if (minute === 4) await pipeline.clock.advance(10 * SECOND);
  }
  const alerts = pipeline.requests('pager').filter(({ attempt }) => attempt === 1);
  const told = alerts.map(({ body, at }) => [
    JSON.parse(body).event.slice(17),
    Math.floor((at - start) / MINUTE),
    JSON.parse(body).data.count,
  ]);
  expect(told).toEqual([
    ['undelivered', 0, 1],
    ['failing', 5, undefined],
    ['undelivered', 5, 4],
    ['undelivered', 15, 10],
    ['recovered', 17, undefined],
  ]);
  expect(JSON.parse(alerts[1].body).data).toMatchObject({
    webhookId: 'a',
    tenant: 'default',
    reason: expect.stringContaining('500'),
  });
});
