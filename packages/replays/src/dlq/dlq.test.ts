import { encodeDeadLetter, HooklineError, MINUTE } from '@hookline/core';
import { memoryRegistries } from '@hookline/testkit/memory-registry';
import fc from 'fast-check';
import { replayPlanner } from '../planner.ts';
import { dlqCandidates } from './dlq-candidates.ts';
import { listDeadLetters } from './letters.ts';

async function withLetters(numbers: number[], stepMs = 0) {
  const world = await memoryRegistries();
  const { log, topics, clock } = world;
  const rows = [];
  for (const number of numbers) {
    const ref = { id: `dlv_${number}`, webhookId: `wh_${number % 2}`, tenant: 't', eventId: `e${number}`, event: 'a' };
    const letter = {
      ...ref,
      createdAt: clock.now(),
      body: Buffer.from('{}'),
      code: 'WEBHOOK_EXHAUSTED',
      reason: '',
      attempts: 6,
    };
    await log.append([{ topic: topics.dlq, partition: 0, ...encodeDeadLetter(letter) }]);
    rows.push({ ...letter, lastAttemptAt: clock.now() - 5 });
    if (stepMs) await clock.advance(stepMs);
  }
  const history = {
    async *scan() {
      yield { deliveries: rows };
    },
  };
  const sources = { ...world, history, registry: await world.open() };
  return { ...sources, rows, planner: replayPlanner(sources) };
}

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

test('each delivery of a range comes once, in any number of passes and wherever a walk resumes', async () => {
  const property = fc.asyncProperty(
    fc.array(fc.nat(15), { size: 'medium' }),
    fc.integer({ min: 5, max: 100 }),
    fc.integer({ min: 1, max: 9 }),
    async (numbers, lettersAPass, stride) => {
      const world = await withLetters(numbers);
      world.log.batchRecords = 7;
      const replay = { spans: [{ partition: 0, from: 0, to: numbers.length }], createdAt: 0 };
      const given = [];
      for (let cursor, more = true; more; ) {
        more = false;
        for await (const batch of dlqCandidates(world, replay, { cursor }, lettersAPass)) {
          const taken = batch.candidates.slice(0, stride);
          given.push(...taken.map(({ id }) => id));
          expect(batch.removed).toBe(0);
          [cursor, more] = [batch.cursorAfter(taken.length), true];
          break;
        }
      }
      expect(given.sort()).toEqual([...new Set(numbers)].map((number) => `dlv_${number}`).sort());
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 60 });
});

test('a listing gives each match once, newest first, whatever the size of a page', async () => {
  const world = await withLetters(upTo(40));
  for (const limit of [1, 3, 17, 100]) {
    const offsets = [];
    for (let cursor; cursor !== null; ) {
      const page = await listDeadLetters(world, {
        range: { fromOffset: 3, toOffset: 35 },
        filter: { webhook: 'wh_1' },
        limit,
        cursor,
      });
      expect(page.data.length).toBeLessThanOrEqual(limit);
      offsets.push(...page.data.map(({ offset }) => offset));
      cursor = page.nextCursor;
    }
    expect(offsets).toEqual(upTo(17).map((index) => 35 - 2 * index));
  }
});

test('a dry run counts by time, by offsets and by filter, and says what retention has removed', async () => {
  const { planner, log, topics, rows, history } = await withLetters(upTo(10), MINUTE);
  const at = (index) => rows[index].createdAt;
  expect(await planner.count({ dlq: { from: at(2), to: at(5) } })).toEqual({ total: 3, expired: 0 });
  expect(await planner.count({ dlq: { fromOffset: 8, toOffset: 99 } })).toEqual({ total: 2, expired: 0 });
  expect(await planner.count({ dlq: {}, filter: { webhook: 'wh_0' } })).toEqual({ total: 5, expired: 0 });
  expect(await planner.count({ dlq: {}, tenant: 'other' })).toEqual({ total: 0, expired: 0 });

  log.expire({ topic: topics.dlq, partition: 0 }, 4);
  expect(await planner.count({ dlq: {} })).toEqual({ total: 6, expired: 0 });
  expect(await planner.count({ dlq: { fromOffset: 1, toOffset: 5 } })).toEqual({ total: 5, expired: 3 });
  expect(await planner.count({ dlq: { fromOffset: 1, toOffset: 2 } })).toEqual({ total: 2, expired: 2 });
  expect(await planner.count({ dlq: { from: at(5) } })).toEqual({ total: 5, expired: 0 });
  const partlyRemoved = { dlq: { from: at(2) - 10, to: at(6) } };
  expect(await planner.count(partlyRemoved)).toEqual({ total: 4, expired: 2 });
  history.scan = () => {
    throw new HooklineError('HISTORY_UNAVAILABLE', 'down');
  };
  expect(await planner.count(partlyRemoved)).toEqual({ total: 6, expired: 4 });
});

test.each([
  [{}, 'filter'],
  [{ dlq: { partition: 3 } }, 'partition'],
  [{ dlq: { fromOffset: 5, toOffset: 4 } }, 'toOffset'],
  [{ dlq: {}, filter: { status: ['gone'] } }, 'filter.status'],
  [{ filter: { tenant: 'other' }, tenant: 'acme' }, 'filter.tenant'],
])('%j is refused', async (request, field) => {
  await expect((await withLetters([])).planner.start(request)).rejects.toMatchObject({ status: 400, field });
});
