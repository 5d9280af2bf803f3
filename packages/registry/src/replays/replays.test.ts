import { DAY } from '@hookline/core';
import { memoryRegistries } from '@hookline/testkit/memory-registry';

const counts = { total: 5, expired: 0 };

test('saving progress does not undo a cancellation, which outlives its replay', async () => {
  const { open, reopen, clock } = await memoryRegistries();
  const { replays } = await open();
  const replay = await replays.create({ filter: {}, ...counts });
  await replays.cancel(replay.id);
  await replays.saveProgress(replay.id, { ...replay, replayed: 3 });
  const later = await reopen();
  expect(later.replays.get(replay.id)).toMatchObject({ state: 'cancelled', replayed: 3 });
  const unfinished = await replays.create({ filter: {}, ...counts });
  await clock.advance(31 * DAY);
  await later.sweep();
  const last = await reopen();
  expect([last.replays.list().data, last.replays.running()]).toEqual([[unfinished], [unfinished]]);
  expect(last.isReplayCancelled(replay.id)).toBe(true);
});

test('a replay marks only the webhooks that it may reach', async () => {
  const { open } = await memoryRegistries();
  const registry = await open();
  const tenants = ['acme', 'acme', 'other'];
  const { webhooks } = await registry.webhooks.import(
    tenants.map((tenant) => ({ tenant, url: 'https://receiver.test/' })),
  );
  const times = () => webhooks.map(({ id }) => registry.replayedAt(id));
  await registry.replays.create({ filter: { webhook: webhooks[0].id }, ...counts }, 30);
  expect(times()).toEqual([30, 0, 0]);
  await registry.replays.create({ filter: { tenant: 'acme' }, ...counts }, 20);
  expect(times()).toEqual([30, 20, 0]);
  await registry.replays.create({ dlq: {}, ...counts }, 10);
  expect(times()).toEqual([30, 20, 10]);
});
