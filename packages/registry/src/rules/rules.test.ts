import { cancellationOf } from '@hookline/core';
import { memoryRegistries } from '@hookline/testkit/memory-registry';

let world;
let registry;
beforeEach(async () => {
  world = await memoryRegistries();
  registry = await world.open();
});

const stoppedBy = (config, tenant, eventId) =>
  cancellationOf(config.cancellations(tenant, eventId), { tenant, eventId, event: 'a', createdAt: 0 })?.id;

test('a hold stands until it is lifted', async () => {
  const [first, second] = [await registry.rules.hold({}), await registry.rules.hold({ tenant: 'acme' })];
  expect(await registry.rules.lift(first.id)).toEqual(first);
  expect((await world.reopen()).holds()).toEqual([second]);
  await expect(registry.rules.lift(first.id)).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test("a tenant's rules include those for every tenant, whichever came first", async () => {
  const made = [];
  for (const scope of [{ event: 'x' }, { tenant: 'acme' }, { event: 'y' }])
    made.push((await registry.rules.cancel(scope)).id);
  expect(registry.cancellations('acme', 'e').map(({ id }) => id)).toEqual(made);
  expect(registry.cancellations('other', 'e').map(({ id }) => id)).toEqual([made[0], made[2]]);
});

test('1,000 erased events of the longest ids stop those events, and add nothing for any other', async () => {
  const eventIds = Array.from({ length: 1000 }, (_, index) => String(index).padEnd(255, '"'));
  const { id } = await registry.rules.erase({ tenant: 'acme', eventIds });
  const later = await world.reopen();
  expect(eventIds.every((eventId) => stoppedBy(later, 'acme', eventId) === id)).toBe(true);
  expect(stoppedBy(later, 'other', eventIds[0])).toBeUndefined();
  expect(later.cancellations('acme', 'another')).toEqual([]);
  expect(later.rules.erasuresOwed('store')).toMatchObject([{ id, eventIds }]);
});

test.each([{}, { tenant: 'acme', eventIds: [] }])(
  'erasing %j is refused, not taken to mean everything',
  async (what) => {
    await expect(registry.rules.erase(what)).rejects.toMatchObject({ code: 'INVALID' });
  },
);

test('each store of history owes an erasure once', async () => {
  const { id } = await registry.rules.erase({ tenant: 'acme' });
  await registry.rules.markErased(id, 'one');
  const { rules } = await world.reopen();
  expect([rules.erasuresOwed('one').length, rules.erasuresOwed('two').length]).toEqual([0, 1]);
  expect(rules.cancellation(id).state).toBe('done');
});

test('chores keep their progress until they are done', async () => {
  const webhook = await registry.webhooks.create({ url: 'https://receiver.test/' });
  await registry.webhooks.delete(webhook.id);
  await registry.rules.cancel({ event: 'a' });
  const [deletion, cancellation] = registry.rules.chores();
  expect(deletion).toMatchObject({ kind: 'deletion', scope: { webhook: webhook.id } });
  await registry.rules.saveChore(deletion, true);
  await registry.rules.saveChore({ ...cancellation, cancelled: 7, cursor: 'here' }, false);
  expect((await world.reopen()).rules.chores()).toEqual([{ ...cancellation, cancelled: 7, cursor: 'here' }]);
});
