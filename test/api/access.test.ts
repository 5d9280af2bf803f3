import { eventually } from '@hookline/testkit/eventually';
import { NDJSON, sharedHookline } from './fixture.ts';

const world = sharedHookline();

/** Who may make each call beside `admin`. Written apart from the server's own table, so that both must agree. */
const ALLOWED = {
  'publish read tenant': 'getMe',
  publish: 'publish',
  read: 'runSql listAudit listInvalid listCancellations getCancellation listErasures getErasure',
  'read tenant': `listWebhooks getWebhook exportWebhooks listEvents getEvent listDeliveries listWebhookDeliveries
    exportDeliveries getDelivery listDeadLetters listReplays getReplay listHolds getStatus getStats getWebhookStats`,
  tenant: `createWebhook updateWebhook deleteWebhook getWebhookSecret rotateSecret testWebhook replayDelivery
    recoverWebhook createReplay cancelReplay`,
  '': `importWebhooks republishInvalid createHold deleteHold createCancellation createErasure createKey listKeys
    deleteKey createPortalLink createSignInLink`,
};

const keyOfLink = ({ url }) => new URLSearchParams(new URL(url).hash.slice(1)).get('key');

async function operations() {
  const { paths } = (await world.as(undefined).request('GET', '/openapi.json')).body;
  return Object.entries(paths)
    .filter(([path]) => path.startsWith('/api/'))
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
    );
}

test('every call of the OpenAPI document lets in exactly its scopes', async () => {
  const clients = {
    none: world.as(undefined),
    unknown: world.as('hlk_unknown'),
    admin: await world.withKey({ scope: 'admin' }),
    publish: await world.withKey({ scope: 'publish' }),
    read: await world.withKey({ scope: 'read' }),
    tenant: await world.withKey({ scope: 'tenant', tenant: 'acme' }),
  };
  const expected = {};
  for (const [scopes, names] of Object.entries(ALLOWED)) {
    const statusOf = (scope) => (scope === 'admin' || scopes.includes(scope) ? 400 : 403);
    const statuses = Object.keys(clients).map((scope) => (/none|unknown/.test(scope) ? 401 : statusOf(scope)));
    for (const name of names.split(/\s+/)) expected[name] = statuses;
  }

  // A call that is let in is then refused for its unknown parameter, and so changes nothing.
  const seen = {};
  for (const { operationId, method, path } of await operations()) {
    const url = `${path.replace(/\{\w+\}/, 'x')}?unknown=1`;
    const answers = await Promise.all(Object.values(clients).map((client) => client.problem(method, url)));
    seen[operationId] = answers.map(({ status }) => status);
  }
  expect(seen).toEqual(expected);
});

describe('a tenant key', () => {
  const theirs = {};
  const ours = {};
  let client = null;

  beforeAll(async () => {
    for (const side of [theirs, ours]) {
      Object.assign(side, await world.customer(500));
      [side.eventId] = await side.publish();
      [side.delivery] = await side.settled('undelivered');
      side.replay = await world.api.post(`deliveries/${side.delivery.id}/replay`);
      side.hold = await world.api.post('holds', { webhook: side.webhook.id, event: 'never' });
    }
    client = await world.withKey({ scope: 'tenant', tenant: ours.tenant });
  });

  const callsOfTenants = async () => (await operations()).filter((call) => call['x-scopes'].includes('tenant'));
  const idsOf = (side) => ({
    webhooks: side.webhook.id,
    deliveries: side.delivery.id,
    events: side.eventId,
    replays: side.replay.id,
  });

  test("gets the same 404 for another tenant's things as for none, on every call that takes an id", async () => {
    const calls = (await callsOfTenants()).filter(({ path }) => path.includes('{id}'));
    expect(calls.length).toBeGreaterThan(10);
    for (const { method, path, operationId } of calls) {
      const id = idsOf(theirs)[path.split('/')[3]];
      const body = operationId === 'recoverWebhook' ? { since: '2020-01-01' } : undefined;
      const hidden = await client.problem(method, path.replace('{id}', id), body);
      const missing = await client.problem(method, path.replace('{id}', 'missing'), body);
      expect([operationId, hidden.status, hidden.detail.replace(id, 'missing')]).toEqual([
        operationId,
        404,
        missing.detail,
      ]);
    }
  });

  test("sees nothing of another tenant's in any list, and may not name another", async () => {
    const lists = (await callsOfTenants()).filter(({ method, path }) => method === 'GET' && !path.includes('{'));
    expect(lists.length).toBeGreaterThan(10);
    for (const { path, parameters } of lists) {
      const takes = (name) => parameters.some((parameter) => parameter.name === name);
      const own = await client.request('GET', takes('ids') ? `${path}?ids=${ours.webhook.id}` : path);
      expect([path, own.status]).toEqual([path, 200]);
      for (const id of [theirs.tenant, theirs.hold.id, ...Object.values(idsOf(theirs))]) {
        expect(own.text).not.toContain(id);
      }
      const refusals = {
        tenant: [theirs.tenant, 403],
        webhook: [theirs.webhook.id, 404],
        ids: [theirs.webhook.id, 404],
      };
      for (const [name, [value, status]] of Object.entries(refusals).filter(([name]) => takes(name))) {
        expect([path, name, (await client.problem('GET', `${path}?${name}=${value}`)).status]).toEqual([
          path,
          name,
          status,
        ]);
      }
    }
    const owned = { webhooks: ours.webhook, deliveries: ours.delivery, replays: ours.replay, holds: ours.hold };
    for (const [path, { id }] of Object.entries(owned)) expect((await client.get(path)).data).toMatchObject([{ id }]);
    expect(Object.values((await client.get('stats')).totals).reduce((a, b) => a + b)).toBe(1);
    expect((await client.get('status')).topics).toEqual([]);
  });

  test("cannot make, move or replay anything in another tenant, nor take another's id", async () => {
    const url = world.receiver.url();
    const statusOf = async (...request) => (await client.problem(...request)).status;
    expect(await statusOf('POST', 'webhooks', { url, tenant: theirs.tenant })).toBe(403);
    expect(await statusOf('POST', 'webhooks', { url, tenant: 'hookline' })).toBe(403);
    expect(await statusOf('POST', 'webhooks', { url, id: theirs.webhook.id })).toBe(409);
    expect(await statusOf('PATCH', `webhooks/${ours.webhook.id}`, { tenant: theirs.tenant })).toBe(403);
    expect(await statusOf('POST', 'replays', { filter: { tenant: theirs.tenant } })).toBe(403);
    expect(await statusOf('POST', 'replays', { filter: { webhook: theirs.webhook.id } })).toBe(404);
    expect(await statusOf('POST', 'replays', { ids: [ours.delivery.id, theirs.delivery.id] })).toBe(404);
    const everyStatus = { filter: { status: ['pending', 'retrying', 'undelivered'] } };
    for (const replay of [everyStatus, { dlq: {} }]) {
      expect(await client.post('replays', { ...replay, dryRun: true })).toMatchObject({ total: 1 });
    }
    expect(await client.post('webhooks', { url, enabled: false })).toMatchObject({ tenant: ours.tenant });
  });
});

describe("a tenant's limits", () => {
  test('hold for settings, but leave what an admin has set', async () => {
    const { tenant, webhook } = await world.customer(200, { maxConcurrency: 1000 });
    const client = await world.withKey({ scope: 'tenant', tenant });
    const path = `webhooks/${webhook.id}`;
    const headers = Object.fromEntries(Array.from({ length: 21 }, (_, n) => [`x-${n}`, 'v']));
    expect(await client.problem('PATCH', path, { headers })).toMatchObject({ field: 'headers' });
    expect(await client.problem('PATCH', path, { maxConcurrency: 1001 })).toMatchObject({ field: 'maxConcurrency' });
    expect(await client.patch(path, await client.get(path))).toMatchObject({ maxConcurrency: 1000 });
    expect((await client.problem('POST', 'webhooks', { url: webhook.url, maxConcurrency: 257 })).detail).toMatch(/256/);
  });

  test('hold for webhooks that are made at the same moment', async () => {
    const url = world.receiver.url();
    await world.api.post('webhooks/import', `${JSON.stringify({ url, tenant: 'many' })}\n`.repeat(97), NDJSON);
    const client = await world.withKey({ scope: 'tenant', tenant: 'many' });
    await Promise.all(Array.from({ length: 10 }, () => client.request('POST', 'webhooks', { url })));
    await eventually(async () => (await client.request('POST', 'webhooks', { url })).status === 409);
    expect(await client.all('webhooks')).toHaveLength(100);
  });

  test('hold for test sends and running replays', async () => {
    const { tenant, webhook, publish, settled } = await world.customer(410);
    const client = await world.withKey({ scope: 'tenant', tenant });
    const sends = await Promise.all(
      Array.from({ length: 31 }, () => client.request('POST', `webhooks/${webhook.id}/test`)),
    );
    const refused = sends.filter(({ status }) => status !== 200);
    expect(refused.map(({ status, headers }) => [status, headers.has('retry-after')])).toEqual([[429, true]]);

    await publish(3);
    await settled('gone', 3);
    const slow = { filter: { status: ['gone', 'pending'] }, rateLimit: 0.001 };
    const replays = [];
    for (let count = 0; count < 5; count++) replays.push(await client.post('replays', slow));
    expect(await client.problem('POST', 'replays', slow)).toMatchObject({ status: 429 });
    expect(await client.delete(`replays/${replays[0].id}`)).toMatchObject({ state: 'cancelled' });
    expect(await client.post('replays', slow)).toMatchObject({ state: 'running' });
  });
});

test("a publish key keeps to its tenant, and no key but an admin's acts as hookline", async () => {
  const [bound, free] = [
    await world.withKey({ scope: 'publish', tenant: 'p' }),
    await world.withKey({ scope: 'publish' }),
  ];
  const event = (tenant) => JSON.stringify({ event: 'a', data: 1, tenant });
  expect(await bound.post('events', event('p'))).toHaveProperty('id');
  expect(await free.post('events', event('q'))).toHaveProperty('id');
  expect(await bound.problem('POST', 'events', event(undefined))).toMatchObject({ status: 403, field: 'tenant' });
  const mixed = `${event('p')}\n${event('q')}`;
  expect(await bound.problem('POST', 'events', mixed, NDJSON)).toMatchObject({ status: 403, line: 2 });
  expect(await free.problem('POST', 'events', event('hookline'))).toMatchObject({ status: 403 });
  for (const [path, body] of [['keys', { scope: 'tenant', tenant: 'hookline' }], ['tenants/hookline/portal-link']]) {
    expect(await world.api.problem('POST', path, body)).toMatchObject({ status: 400, field: 'tenant' });
  }
});

test('a read key gets no secret, and cannot be made for one tenant', async () => {
  const reader = await world.withKey({ scope: 'read' });
  expect(await reader.problem('GET', 'webhooks/export?secrets=true')).toMatchObject({ status: 403 });
  expect(await world.api.problem('POST', 'keys', { scope: 'read', tenant: 'a' })).toMatchObject({ field: 'tenant' });
});

test('a key is shown once, and stops working when it expires', async () => {
  const { key, ...shown } = await world.api.post('keys', { scope: 'read', expiresAt: new Date(Date.now() + 1500) });
  expect(await world.api.all('keys')).toContainEqual(shown);
  await eventually(async () => (await world.as(key).request('GET', 'me')).status === 401);
  expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(shown.expiresAt));
});

test('links sign in as a tenant or an admin, and die with the key that asked for them', async () => {
  const parent = await world.api.post('keys', { scope: 'admin' });
  const signIn = world.as(keyOfLink(await world.as(parent.key).post('sign-in-link')));
  const link = await signIn.post(`tenants/${encodeURIComponent('A/B é')}/portal-link`, { expiresInSeconds: 600 });
  const portal = world.as(keyOfLink(link));
  expect(link.url.startsWith(`${world.hookline.url}/#key=`)).toBe(true);
  expect(await portal.get('me')).toMatchObject({ scope: 'tenant', tenant: 'A/B é', expiresAt: link.expiresAt });

  await world.api.delete(`keys/${parent.id}`);
  for (const client of [world.as(parent.key), signIn, portal]) {
    expect(await client.problem('GET', 'me')).toMatchObject({ status: 401 });
  }
});

test('the audit trail has each change with the key that asked, in the API and in SQL', async () => {
  const { id: keyId, key } = await world.api.post('keys', { scope: 'admin' });
  const client = world.as(key);
  const tenant = 'audited';
  const { id } = await client.post('webhooks', { url: world.receiver.url(), tenant });
  await client.patch(`webhooks/${id}`, { enabled: false });
  await client.post(`webhooks/${id}/rotate-secret`);
  await client.post(`webhooks/${id}/recover`, { since: '2026-01-05', dryRun: true });
  await client.delete(`replays/${(await client.post(`webhooks/${id}/recover`, { since: '2026-01-05' })).id}`);
  await client.delete(`holds/${(await client.post('holds', { tenant })).id}`);
  await client.post('cancellations', { filter: { tenant } });
  await client.post('erasures', { tenant, eventIds: ['e'] });
  await client.delete(`keys/${(await client.post('keys', { scope: 'tenant', tenant })).id}`);
  await client.delete(`webhooks/${id}`);

  const actions = `webhook.create webhook.update webhook.rotate-secret replay.create replay.cancel hold.create hold.lift
    cancellation.create erasure.create key.create key.revoke webhook.delete`.split(/\s+/);
  const entries = () => world.api.get(`audit?keyId=${keyId}&tenant=${tenant}`).then(({ data }) => data);
  await eventually(async () => expect((await entries()).map(({ action }) => action).sort()).toEqual(actions.sort()));
  const update = (await entries()).find(({ action }) => action === 'webhook.update');
  expect([update.subject, update.detail]).toEqual([id, { enabled: false }]);
  const { data } = await world.api.post('sql', { query: `SELECT count() AS n FROM audit WHERE key_id = '${keyId}'` });
  expect(data).toEqual([{ n: actions.length }]);
});
