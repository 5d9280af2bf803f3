import { randomBytes } from 'node:crypto';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';
import { routes } from '@hookline/wire';

export const NDJSON = { 'content-type': 'application/x-ndjson' };

/** JSON that any parser or writer on the way would change. */
export const FRAGILE = '{"id":9007199254740993,"p":10.50,"x":1e400,"b":1,"10":2,"2":3, "s":"\\u00e9 é \\/"}';

/** The route that serves a request. A path without parameters goes before one with them, as in the server. */
function routeOf(method, path) {
  const bare = `/api/v1/${path.split('?')[0]}`;
  const candidates = Object.values(routes).filter((route) => route.method === method);
  return (
    candidates.find((route) => route.path === bare) ??
    candidates.find((route) => new RegExp(`^${route.path.replace(/\{\w+\}/g, '[^/]+')}$`).test(bare))
  );
}

/** A client that also holds each successful answer to the schema that the OpenAPI document gives for it. */
function strict(client) {
  const call = (method) => async (path, body, headers) => {
    const answer = await client.request(method, path, body, headers);
    if (answer.status > 299) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
    const { answers, streams } = routeOf(method, path);
    expect(Object.keys(answers)).toContain(String(answer.status));
    if (!streams) expect(answer.body).toEqual(answers[answer.status]?.parse(answer.body) ?? '');
    return answer.body;
  };
  return {
    ...client,
    get: call('GET'),
    post: call('POST'),
    patch: call('PATCH'),
    delete: call('DELETE'),
    /** Resolves with the problem document of a request that must fail. */
    async problem(method, path, body, headers) {
      const answer = await client.request(method, path, body, headers);
      expect(answer.headers.get('content-type')).toMatch(/^application\/problem\+json/);
      expect(answer.body).toMatchObject({ status: answer.status, title: expect.any(String) });
      return answer.body;
    },
  };
}

/** One server and one receiver for a file's tests. They keep apart by each taking tenants of its own. */
export function sharedHookline(options = () => ({})) {
  const world = {
    hookline: undefined,
    receiver: undefined,
    api: undefined,
    as: (key) => strict(world.hookline.as(key)),
    withKey: async (key) => world.as((await world.api.post('keys', key)).key),

    /** A webhook of a new tenant, whose receiver answers so. */
    async customer(answer = 200, settings = {}) {
      const tenant = `t-${randomBytes(4).toString('hex')}`;
      const path = `/${tenant}`;
      world.receiver.on(path, answer);
      const webhook = await world.api.post('webhooks', { url: world.receiver.url(path), tenant, ...settings });
      const settled = (status, count = 1) =>
        eventually(async () => {
          const { data } = await world.api.get(`deliveries?tenant=${tenant}&status=${status}&limit=1000`);
          if (data.length !== count) throw new Error(`${data.length} of ${count} deliveries are ${status}`);
          return data;
        });
      return {
        tenant,
        webhook,
        settled,
        answer: (reply) => world.receiver.on(path, reply),
        received: (count) => world.receiver.waitFor(count, path),
        publish: (count = 1, fields = {}) =>
          world.api.publish(Array.from({ length: count }, (_, n) => ({ event: 'a.b', tenant, data: n, ...fields }))),
      };
    },
  };

  beforeAll(async () => {
    const { env, ...rest } = await options();
    world.receiver = await startReceiver();
    world.hookline = await startHookline({ ...rest, env: { HOOKLINE_RETRY_SCHEDULE: '100ms', ...env } });
    world.api = strict(world.hookline.api);
  });
  afterAll(async () => {
    await world.hookline?.close();
    await world.receiver?.close();
  });
  return world;
}
