import { masterKeyOf, memoryRegistries } from '@hookline/testkit/memory-registry';

const [old, fresh, third] = ['a', 'b', 'c'].map(masterKeyOf);
const url = 'https://user:hunter2@receiver.test/private-path';
const wrongKey = expect.objectContaining({ name: 'HooklineError', code: 'WRONG_MASTER_KEY' });

let world;
beforeEach(async () => {
  world = await memoryRegistries();
});

test('no secret is in the topic in the clear', async () => {
  const registry = await world.open();
  const signature = { scheme: 'stripe', header: 'x-sig', secret: 'their-secret' };
  const { id, secret } = await registry.webhooks.create({ url, signature });
  await registry.webhooks.change(id, { headers: { 'x-token': 'header-value' } });
  const rotated = await registry.webhooks.rotate(id, { overlapMs: 1 });
  const { key } = await registry.keys.create({ scope: 'admin' });
  const stored = world.log
    .records(world.topics.config)
    .map((record) => `${record.key} ${record.value}`)
    .join();
  expect(stored).toContain(id);
  for (const text of ['hunter2', 'private-path', 'their-secret', 'header-value', secret, rotated, key]) {
    expect(stored).not.toContain(text);
  }
});

test.each([0, 1])('a wrong key stops the start and writes nothing, with %i webhooks', async (count) => {
  await (await world.open()).webhooks.import(Array(count).fill({ url }));
  const before = world.log.records(world.topics.config);
  await expect(world.open({ masterKey: fresh, previousMasterKeys: [third] })).rejects.toEqual(wrongKey);
  expect(world.log.records(world.topics.config)).toEqual(before);
  expect(world.clock.pending()).toBe(0);
});

test('processes change to a new key one by one, and lose nothing', async () => {
  const lagging = await world.open({ masterKey: old });
  const made = [await lagging.webhooks.create({ url })];
  const leading = await world.open({ masterKey: fresh, previousMasterKeys: [old] });
  made.push(await leading.webhooks.create({ url }), await lagging.webhooks.create({ url }));
  const seenBy = (registry) => made.map(({ id }) => registry.webhook(id));
  for (const registry of [leading, lagging, await world.reopen({ masterKey: old })]) {
    expect(seenBy(registry)).toEqual(made);
  }

  made.push(await (await world.reopen({ masterKey: fresh })).webhooks.create({ url }));
  await leading.caughtUp();
  for (const registry of [leading, await world.reopen({ masterKey: fresh })]) expect(seenBy(registry)).toEqual(made);
  await expect(world.reopen({ masterKey: old })).rejects.toEqual(wrongKey);
  // What is written after the old key's retirement is closed even to a process that still has that key.
  expect(lagging.webhook(made[3].id)).toBeUndefined();
  expect(lagging.trouble()).toMatch(/HOOKLINE_MASTER_KEY/);
});

test('a change of key can be taken back, or overtaken by another', async () => {
  const made = await (await world.open({ masterKey: old })).webhooks.create({ url });
  await world.open({ masterKey: fresh, previousMasterKeys: [old] });
  await world.open({ masterKey: third, previousMasterKeys: [fresh] });
  await world.open({ masterKey: old, previousMasterKeys: [third] });
  expect((await world.reopen({ masterKey: old })).webhook(made.id)).toEqual(made);
  for (const masterKey of [fresh, third]) await expect(world.reopen({ masterKey })).rejects.toEqual(wrongKey);
});

test('of first starts that race, those with the first key win', async () => {
  const [one, two, other] = await Promise.allSettled([old, old, fresh].map((masterKey) => world.open({ masterKey })));
  expect(other.reason).toEqual(wrongKey);
  const made = [await one.value.webhooks.create({ url }), await two.value.webhooks.create({ url })];
  const later = await world.reopen({ masterKey: old });
  expect(made.map(({ id }) => later.webhook(id))).toEqual(made);
});

test("a sealed value that is moved under another webhook's key is refused", async () => {
  const { id } = await (await world.open()).webhooks.create({ url });
  const record = world.log.records(world.topics.config).at(-1);
  await world.log.append([{ ...record, key: String(record.key).replace(id, 'wh_other') }]);
  await expect(world.open()).rejects.toMatchObject({ code: 'DAMAGED_SECRET' });
});
