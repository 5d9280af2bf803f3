import { createHmac } from 'node:crypto';
import { eventually } from '@hookline/testkit/eventually';
import { Webhook } from 'standardwebhooks';
import { FRAGILE, NDJSON, sharedHookline } from './fixture.ts';

const world = sharedHookline();
const verifies = (secret, { body, headers }) => {
  try {
    new Webhook(secret).verify(body, headers);
    return true;
  } catch {
    return false;
  }
};
const linesOf = (text) => text.trim().split('\n').map(JSON.parse);

test('a webhook is made with defaults, found, changed and deleted, and its id is not used again', async () => {
  const { api } = world;
  const { webhook, tenant } = await world.customer(200, { description: 'Zebra Crossing' });
  const { secret, ...shown } = webhook;
  expect(shown).toMatchObject({ events: ['*'], enabled: true, maxConcurrency: 64, rateLimit: null, body: 'event' });
  expect(await api.get(`webhooks/${shown.id}`)).toEqual(shown);
  expect((await api.get('webhooks?q=zebra+CROSS&enabled=true')).data).toEqual([shown]);
  expect(await api.get(`webhooks/${shown.id}/secret`)).toEqual({ secret, overlapUntil: null });

  const changed = await api.patch(`webhooks/${shown.id}`, { rateLimit: 0.5, activeFrom: '2026-01-05' });
  expect(changed).toMatchObject({ url: shown.url, rateLimit: 0.5, activeFrom: '2026-01-05T00:00:00.000Z' });
  expect(await api.problem('PATCH', `webhooks/${shown.id}`, { tenant: 'other' })).toMatchObject({ field: 'tenant' });
  expect(await api.problem('POST', 'webhooks', { url: shown.url })).toMatchObject({ status: 400, field: 'tenant' });

  await api.delete(`webhooks/${shown.id}`);
  expect(await api.problem('GET', `webhooks/${shown.id}`)).toMatchObject({ status: 404 });
  const again = { id: shown.id, url: shown.url, tenant };
  expect(await api.problem('POST', 'webhooks', again)).toMatchObject({ status: 409, field: 'id' });
});

test.each([
  [{ url: undefined }, 'url', /is required/],
  [{ url: 'ftp://127.0.0.1/' }, 'url', /http or https/],
  [{ url: 'http://127.0.0.1/a\nb' }, 'url', /control/],
  [{ url: 'http://***:***@127.0.0.1/' }, 'url', /masked/],
  [{ secret: 'whsec_' }, 'secret', /base64/],
  [{ secret: 'whsec_%%%' }, 'secret', /base64/],
  [{ headers: { 'X-Shop': 'متجر' } }, 'headers.X-Shop', /ASCII/],
  [{ headers: { 'X-Shop': 'a\r\nHost: b' } }, 'headers.X-Shop', /ASCII/],
  [{ headers: { 'content-TYPE': 'text/plain' } }, 'headers.content-TYPE', /sets itself/],
  [{ headers: { 'X Shop': 'a' } }, 'headers.X Shop', /header name/],
  [{ headers: { 'x-a': '1', 'X-A': '2' } }, 'headers.X-A', /same header/],
  [{ url: 'http://a:b@127.0.0.1/', headers: { Authorization: 'c' } }, 'headers.Authorization', /credentials/],
  [{ events: [] }, 'events', /empty/],
  [{ events: ['sms*'] }, 'events.0', /prefix/],
  [{ maxConcurrency: 0 }, 'maxConcurrency', /at least 1/],
  [{ maxConcurrency: 1.5 }, 'maxConcurrency', /whole number/],
  [{ signature: { scheme: 'md5' } }, 'signature.scheme', /hmac-sha256, stripe/],
  [{ activeFrom: '2026-02-30' }, 'activeFrom', /exists/],
  [{ ratelimit: 5 }, 'ratelimit', /not known.*rateLimit/],
])('%j is refused, naming the field', async (fields, field, detail) => {
  const webhook = { url: world.receiver.url(), tenant: 'refused', ...fields };
  expect(await world.api.problem('POST', 'webhooks', webhook)).toMatchObject({
    status: 400,
    field,
    detail: expect.stringMatching(detail),
  });
});

test('a body is JSON whatever type it names, with or without a BOM', async () => {
  const body = `\ufeff${JSON.stringify({ url: world.receiver.url(), tenant: 'forms' })}\r\n`;
  const curlDefault = { 'content-type': 'application/x-www-form-urlencoded' };
  expect(await world.api.post('webhooks', body, curlDefault)).toMatchObject({ tenant: 'forms' });
  expect((await world.api.problem('POST', 'webhooks', '{"url":')).detail).toMatch(/not JSON/);
  expect((await world.api.problem('POST', 'webhooks', '[]')).detail).toBe('the body must be a JSON object');
});

test.each(['http://my_app.test/', 'http://bücher.test/', 'http://[::1]:81/', 'http://127.0.0.1/?a=1&b=x/y&a=2'])(
  '%s is saved as it was given',
  async (url) => {
    expect(await world.api.post('webhooks', { url, tenant: 'idle', enabled: false })).toMatchObject({ url });
  },
);

test('secrets are masked wherever they are shown, and a masked value sent back keeps the stored one', async () => {
  const { api, receiver } = world;
  const signature = { scheme: 'hmac-sha256', header: 'X-Hub-Signature-256', prefix: 'sha256=', secret: 'their-secret' };
  const { webhook, tenant, publish, settled, received } = await world.customer();
  const url = receiver.url(`/${tenant}`).replace('//', '//us%40er:p%3Assword@');
  const shown = await api.patch(`webhooks/${webhook.id}`, { url, signature, headers: { 'X-TOKEN': 'header-secret' } });
  expect(shown).toMatchObject({ headers: { 'X-TOKEN': '***' }, signature: { secret: '***' } });

  await api.patch(`webhooks/${webhook.id}`, { ...shown, url: `${shown.url}?v=2`, headers: { 'x-token': '***' } });
  await publish();
  const [request] = await received(1);
  expect(request.path).toBe(`/${tenant}?v=2`);
  expect(request.headers).toMatchObject({
    authorization: `Basic ${btoa('us@er:p:ssword')}`,
    'x-token': 'header-secret',
    'x-hub-signature-256': `sha256=${createHmac('sha256', 'their-secret').update(request.body).digest('hex')}`,
  });

  const [{ id }] = await settled('delivered');
  await eventually(async () => (await api.get(`audit?subject=${webhook.id}`)).data.length === 3);
  const paths = ['webhooks', 'webhooks/export', `deliveries/${id}`, 'deliveries/export', 'audit'];
  const everything = JSON.stringify(await Promise.all(paths.map((path) => api.get(path)))) + world.hookline.output();
  for (const secret of ['ssword', btoa('us@er:p:ssword'), 'header-secret', 'their-secret', webhook.secret]) {
    expect(everything).not.toContain(secret);
  }
});

test('both secrets sign during an overlap, and then only the new one', async () => {
  const { webhook, received } = await world.customer();
  const send = async (count) => {
    await world.api.post(`webhooks/${webhook.id}/test`);
    return (await received(count))[count - 1];
  };
  const second = await world.api.post(`webhooks/${webhook.id}/rotate-secret`);
  const during = await send(1);
  expect([verifies(webhook.secret, during), verifies(second.secret, during)]).toEqual([true, true]);

  const third = await world.api.post(`webhooks/${webhook.id}/rotate-secret`, { overlapSeconds: 0.2 });
  await eventually(async () => (await world.api.get(`webhooks/${webhook.id}/secret`)).overlapUntil === null);
  const after = await send(2);
  expect([webhook, second, third].map(({ secret }) => verifies(secret, after))).toEqual([false, false, true]);
});

test('a test send keeps the bytes of its data, and gives the attempt that it made', async () => {
  const { webhook, received } = await world.customer({ status: 418, body: 'no tea' }, { body: 'data' });
  const attempt = await world.api.post(`webhooks/${webhook.id}/test`, `{"data": ${FRAGILE}, "event": "a.b"}`);
  expect(attempt).toMatchObject({
    code: 'WEBHOOK_REJECTED',
    request: { body: FRAGILE },
    response: { status: 418, body: 'no tea' },
  });
  expect((await received(1))[0].body.toString()).toBe(FRAGILE);
});

test('an import checks every line before it changes anything, and can be run twice', async () => {
  const { api, receiver } = world;
  const line = (id, more) => JSON.stringify({ id, tenant: 'moved', url: receiver.url(), ...more });
  const sound = [line('wh_moved1', { headers: { 'x-key': 'kept-value' } }), '', line('wh_moved2')];
  const importing = (lines, query = '') => ['POST', `webhooks/import${query}`, lines.join('\r\n'), NDJSON];

  const refusal = await api.problem(...importing([...sound, line('bad'), line('wh_3', { events: 'a' })]));
  expect(refusal.errors).toMatchObject([
    { line: 4, field: 'id' },
    { line: 5, field: 'events' },
  ]);
  expect(await api.problem(...importing([...sound, line('wh_moved1')]))).toMatchObject({ line: 4, field: 'id' });
  expect((await api.request(...importing(sound, '?dryRun=true'))).body).toMatchObject({ created: 2 });
  expect((await api.get('webhooks?tenant=moved')).data).toEqual([]);

  expect((await api.request(...importing(sound))).body).toEqual({ created: 2, updated: 0, unchanged: 0 });
  const withSecrets = await api.get('webhooks/export?tenant=moved&secrets=true');
  const masked = await api.get('webhooks/export?tenant=moved');
  for (const lines of [sound, [withSecrets], [masked]]) {
    expect((await api.request(...importing(lines))).body).toEqual({ created: 0, updated: 0, unchanged: 2 });
  }
  expect(linesOf(withSecrets).find(({ id }) => id === 'wh_moved1')).toMatchObject({
    headers: { 'x-key': 'kept-value' },
    secret: expect.stringMatching(/^whsec_/),
  });
  expect(masked).not.toMatch(/kept-value|whsec_/);
});

test('an address outside the allowed networks is refused when it is saved', async () => {
  await world.hookline.restart({ env: { HOOKLINE_ALLOW_NETWORKS: 'near=127.0.0.0/8' } });
  const url = world.receiver.url();
  expect(await world.api.problem('POST', 'webhooks', { url, tenant: 'far' })).toMatchObject({
    status: 400,
    field: 'url',
    detail: expect.stringContaining('HOOKLINE_ALLOW_NETWORKS'),
  });
  expect(await world.api.post('webhooks', { url, tenant: 'near' })).toMatchObject({ url });
});
