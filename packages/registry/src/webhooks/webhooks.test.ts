import { DAY, generateSecret, matchesPattern } from '@hookline/core';
import { memoryRegistries } from '@hookline/testkit/memory-registry';
import fc from 'fast-check';

const url = 'https://receiver.test/hook';
const refusal = (code, more = {}) => expect.objectContaining({ name: 'Refusal', code, ...more });
const ids = (webhooks) => webhooks.map(({ id }) => id).sort();

let world;
let a;
let b;
beforeEach(async () => {
  world = await memoryRegistries();
  [a, b] = [await world.open(), await world.open()];
});

test('a webhook takes its defaults, and is the same object until it changes', async () => {
  const made = await a.webhooks.create({ url, description: undefined });
  expect(made).toMatchObject({ tenant: 'default', events: ['*'], enabled: true, maxConcurrency: 64, description: '' });
  expect(await a.webhooks.change(made.id, { url })).toBe(made);
  expect(a.subscribers('default', 'x')).toBe(a.subscribers('default', 'x'));
  const changed = await a.webhooks.change(made.id, { enabled: false });
  expect(a.subscribers('default', 'x')[0]).toBe(changed);
  expect(made.enabled).toBe(true);
});

test('subscribers are exactly those whose patterns match, through changes and deletions', async () => {
  const type = fc.array(fc.constantFrom('a', 'b', '', '*'), { minLength: 1, maxLength: 3 }).map((all) => all.join('.'));
  const events = fc.array(
    fc.oneof(
      type,
      type.map((prefix) => `${prefix}.*`),
    ),
    { maxLength: 3 },
  );
  const step = fc.record({ tenant: fc.constantFrom('x', 'y'), pick: fc.nat(), kind: fc.nat(2), events, type });
  const property = fc.asyncProperty(step, async ({ tenant, pick, kind, events, type }) => {
    const all = () => a.webhooks.list({ limit: 1000 }).data;
    const chosen = all()[pick % (all().length + 1)];
    if (!chosen || kind === 0) await a.webhooks.create({ url, tenant, events });
    else if (kind === 1) await a.webhooks.change(chosen.id, { events });
    else if (pick % 2) await a.webhooks.delete(chosen.id);
    const expected = all().filter((one) => one.tenant === tenant && one.events.some((p) => matchesPattern(p, type)));
    expect(ids(a.subscribers(tenant, type))).toEqual(ids(expected));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('of two processes that create one id, the first holds it, after compaction too', async () => {
  const [first, second] = await Promise.allSettled([
    a.webhooks.create({ id: 'wh_1', url, tenant: 'acme' }),
    b.webhooks.create({ id: 'wh_1', url, tenant: 'other' }),
  ]);
  expect(second.reason).toEqual(refusal('ID_TAKEN', { status: 409, field: 'id' }));
  for (const registry of [a, b, await world.reopen()]) expect(registry.webhook('wh_1')).toEqual(first.value);
  expect(b.subscribers('other', 'x')).toEqual([]);
});

test('changes and rotations that race all survive', async () => {
  const { id, secret } = await a.webhooks.create({ url });
  const [one, two] = await Promise.all([
    a.webhooks.rotate(id, { overlapMs: DAY }),
    b.webhooks.rotate(id, { overlapMs: DAY }),
    a.webhooks.change(id, { description: 'shop' }),
    b.webhooks.change(id, { rateLimit: 5 }),
  ]);
  const webhook = (await world.reopen()).webhook(id);
  expect(webhook).toMatchObject({ description: 'shop', rateLimit: 5, secret: two });
  expect(webhook.retiringSecrets.map((old) => old.secret)).toEqual([secret, one]);
});

test('a change that races with a deletion brings nothing back, and the id is never used again', async () => {
  const { id } = await a.webhooks.create({ url, tenant: 'acme' });
  const [, change] = await Promise.allSettled([a.webhooks.delete(id), b.webhooks.change(id, { description: 'late' })]);
  expect(change.reason).toEqual(refusal('NOT_FOUND'));
  await a.setHealth(id, { failingSince: 1, reason: 'late', undeliveredAlert: null });
  await a.sweep();
  expect(world.storedKeys().filter((key) => key.includes(id))).toEqual([`deletion/${id}`]);
  const later = await world.reopen();
  expect([later.webhook(id), later.webhooks.tenantOf(id)]).toEqual([undefined, 'acme']);
  await expect(later.webhooks.create({ id, url, tenant: 'acme' })).rejects.toEqual(refusal('ID_TAKEN'));
});

test('compacting and sweeping never change what a webhook is', async () => {
  const change = fc.record({ description: fc.constantFrom('p', 'q'), enabled: fc.boolean() }, { requiredKeys: [] });
  const step = fc.oneof(change, fc.constantFrom(0, 1000, 5000), fc.constant('wait'));
  const now = (webhook) => ({
    ...webhook,
    retiringSecrets: webhook.retiringSecrets.filter((old) => old.until > world.clock.now()),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 10 }), async (steps) => {
    const { id } = await a.webhooks.create({ url });
    for (const one of steps) {
      if (one === 'wait') await world.clock.advance(700);
      else if (typeof one === 'number') await a.webhooks.rotate(id, { overlapMs: one });
      else await a.webhooks.change(id, one);
    }
    const before = now(a.webhook(id));
    await a.sweep();
    const later = await world.reopen();
    expect([now(a.webhook(id)), now(later.webhook(id))]).toEqual([before, before]);
    await later.stop();
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

test('ten secrets may be retiring, and a rotation without overlap ends them all', async () => {
  const { id } = await a.webhooks.create({ url });
  for (let count = 0; count < 10; count++) await a.webhooks.rotate(id, { overlapMs: DAY });
  await expect(a.webhooks.rotate(id, { overlapMs: DAY })).rejects.toEqual(refusal('LIMIT_REACHED'));
  const secret = await a.webhooks.rotate(id, { overlapMs: 0 });
  expect(a.webhook(id)).toMatchObject({ secret, retiringSecrets: [] });
});

test("once a customer's webhook names a tenant, each new one must", async () => {
  await a.webhooks.create({ url, tenant: 'hookline' });
  await a.webhooks.create({ url });
  await a.webhooks.create({ url, tenant: 'acme' });
  await expect(b.webhooks.create({ url })).rejects.toEqual(refusal('TENANT_REQUIRED', { field: 'tenant' }));
  expect((await b.webhooks.create({ url, tenant: 'default' })).tenant).toBe('default');
});

test('an import can be run twice, with ids or without', async () => {
  const secret = generateSecret();
  const lines = [
    { id: 'wh_1', url, secret },
    { url, events: ['a'] },
    { url, events: ['b'] },
  ];
  expect(await a.webhooks.import(lines, { dryRun: true })).toMatchObject({ created: 3 });
  expect(a.webhooks.count()).toBe(0);
  expect(await a.webhooks.import(lines)).toMatchObject({ created: 3 });
  const later = await world.reopen();
  expect(await later.webhooks.import(lines)).toMatchObject({ created: 0, updated: 0, unchanged: 3 });
  expect(await later.webhooks.import([{ id: 'wh_1', url: `${url}2` }])).toMatchObject({ updated: 1 });
  expect(later.webhook('wh_1')).toMatchObject({ url: `${url}2`, secret });
});

test.each([
  ["another tenant's id", { id: 'wh_theirs', url, tenant: 'acme' }, 'ID_TAKEN'],
  ['an id twice', { id: 'wh_new', url, tenant: 'acme' }, 'INVALID'],
  ['no tenant', { url }, 'TENANT_REQUIRED'],
])('an import with %s changes nothing', async (_, line, code) => {
  await a.webhooks.create({ id: 'wh_theirs', url, tenant: 'other' });
  const lines = [{ id: 'wh_new', url, tenant: 'acme' }, line];
  await expect(a.webhooks.import(lines)).rejects.toEqual(refusal(code, { index: 1 }));
  expect(a.webhooks.count()).toBe(1);
});

test('pages show each webhook once while others come and go', async () => {
  const { webhooks } = await a.webhooks.import(Array.from({ length: 9 }, () => ({ url })));
  const seen = [];
  for (let cursor; cursor !== null; ) {
    const page = a.webhooks.list({ limit: 3, cursor });
    seen.push(...page.data);
    await world.clock.advance(1);
    await a.webhooks.create({ url });
    await a.webhooks.delete(page.data[2].id);
    cursor = page.nextCursor;
  }
  expect(ids(seen)).toEqual(ids(webhooks));
  expect(() => a.webhooks.list({ cursor: 'nonsense' })).toThrow(/cursor/);
});

test("a search does not give a URL's password away", async () => {
  await a.webhooks.create({ url: 'https://user:hunter2@Shop.test/' });
  expect([a.webhooks.list({ q: 'SHOP' }).data.length, a.webhooks.list({ q: 'hunter' }).data.length]).toEqual([1, 0]);
});
