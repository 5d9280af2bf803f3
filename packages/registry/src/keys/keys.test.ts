import { memoryRegistries } from '@hookline/testkit/memory-registry';

test('a key works in every process until it is revoked, and its links end with it', async () => {
  const { open, clock } = await memoryRegistries();
  const [a, b] = [await open(), await open()];
  const { key, ...made } = await a.keys.create({ scope: 'admin' });
  const link = await a.keys.create({
    scope: 'tenant',
    tenant: 'acme',
    link: true,
    parentId: made.id,
    expiresAt: clock.now() + 9,
  });
  await b.caughtUp();
  expect([b.keys.authenticate(key), b.keys.authenticate(`${key}x`)]).toEqual([made, undefined]);
  expect(b.keys.authenticate(link.key).tenant).toBe('acme');
  await a.keys.revoke(made.id);
  await b.caughtUp();
  expect([b.keys.authenticate(key), b.keys.authenticate(link.key)]).toEqual([undefined, undefined]);
  await expect(b.keys.revoke(made.id)).rejects.toMatchObject({ status: 404 });
});

test('an expired key stays listed, and an expired link is swept away', async () => {
  const { open, clock, storedKeys } = await memoryRegistries();
  const registry = await open();
  const create = (link, lifeMs) => registry.keys.create({ scope: 'read', link, expiresAt: clock.now() + lifeMs });
  const made = [await create(false, 1000), await create(true, 1000), await create(true, 1001)];
  await clock.advance(1000);
  expect(made.map(({ key }) => Boolean(registry.keys.authenticate(key)))).toEqual([false, false, true]);
  await registry.sweep();
  expect(storedKeys().filter((key) => key.startsWith('key/'))).toEqual([`key/${made[0].id}`, `key/${made[2].id}`]);
  expect(registry.keys.list().data.map(({ id }) => id)).toEqual([made[0].id]);
  await expect(create(false, 0)).rejects.toMatchObject({ code: 'INVALID', field: 'expiresAt' });
});
