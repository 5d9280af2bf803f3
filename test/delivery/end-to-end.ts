import { createRequire } from 'node:module';
import { limits } from '@hookline/core';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';
import { Webhook } from 'standardwebhooks';

export const SCHEDULE_MS = [300, 600, 1000, 1500, 2000];
const SLOW = { timeoutMs: 50_000, intervalMs: 200 };

export const githubEvents = createRequire(__filename)('@octokit/webhooks-examples')
  .flatMap(({ name, examples }) => examples.map((example) => ({ name, example })))
  .map(({ name, example }, index) => ({
    id: `gh_${index}`,
    text: `{"id":"gh_${index}","event":"github.${name}","tenant":"github","data":${JSON.stringify(example)}}`,
  }));

/**
 * What holds on either log, through the built program. `publishLines` is how a producer that is not ours publishes, and
 * `inspect` looks into the topics once the samples have run their course.
 */
export function describeDelivery(log, { publishLines, inspect }) {
  let hookline;
  let receiver;
  let api;

  beforeAll(async () => {
    receiver = await startReceiver();
    const env = { HOOKLINE_RETRY_SCHEDULE: SCHEDULE_MS.map((ms) => `${ms}ms`).join(), HOOKLINE_TIMEOUT: '2s' };
    hookline = await startHookline({ log, env });
    api = hookline.api;
  });
  afterAll(() => Promise.all([hookline?.close(), receiver.close()]));

  /** A webhook of its own tenant, whose path on the receiver is its name. */
  function webhook(name, responder, fields = {}) {
    receiver.on(`/${name}`, responder);
    return api.post('webhooks', { tenant: name, url: receiver.url(`/${name}`), ...fields });
  }
  const publish = (tenant, data = '1') => api.post('events', `{"event":"test","tenant":"${tenant}","data":${data}}`);
  /** The webhook's one delivery, with its attempts, once it looks like this. */
  const delivery = ({ id }, expected) =>
    eventually(async () => {
      const { data } = await api.get(`webhooks/${id}/deliveries`);
      expect(data).toMatchObject([expected]);
      return api.get(`deliveries/${data[0].id}`);
    }, SLOW);

  test("GitHub's samples arrive signed and byte for byte, and those that fail pass every tier into the DLQ", async () => {
    const failing = new Set(githubEvents.filter((_, index) => index % 10 === 0).map(({ id }) => id));
    const { id, secret } = await webhook('github', ({ headers }) => (failing.has(headers['webhook-id']) ? 503 : 204));
    await publishLines(
      hookline,
      githubEvents.map(({ text }) => text),
    );
    const requests = await receiver.waitFor(329 + 5 * failing.size, '/github', 50_000);

    const rows = await eventually(async () => {
      const all = await api.all(`webhooks/${id}/deliveries?status=delivered,undelivered`);
      return all.length === 329 && all;
    }, SLOW);
    for (const event of githubEvents) {
      const seen = requests.filter(({ headers }) => headers['webhook-id'] === event.id);
      const fails = failing.has(event.id);
      expect(seen.map(({ headers }) => headers['hookline-attempt']).join('')).toBe(fails ? '123456' : '1');
      for (const { body, headers } of seen) {
        expect(body.equals(Buffer.from(event.text))).toBe(true);
        expect(new Webhook(secret).verify(body, headers).id).toBe(event.id);
      }
      for (const [step, { at }] of seen.slice(1).entries()) {
        expect(at - seen[step].at).toBeGreaterThanOrEqual(0.9 * SCHEDULE_MS[step]);
        expect(at - seen[step].at).toBeLessThanOrEqual(1.1 * SCHEDULE_MS[step] + 1000);
      }
      const detail = await api.get(`deliveries/${rows.find(({ eventId }) => eventId === event.id).id}`);
      expect(detail).toMatchObject(
        fails ? { status: 'undelivered', code: 'WEBHOOK_EXHAUSTED' } : { status: 'delivered', code: null },
      );
      expect(
        detail.attempts.map(({ request, response }) => [
          request.body === event.text,
          request.headers['webhook-signature'],
          response.status,
        ]),
      ).toEqual(seen.map(({ headers, status }) => [true, headers['webhook-signature'], status]));
    }
    expect(receiver.received('/github')).toHaveLength(329 + 5 * failing.size);
    await inspect(
      hookline,
      githubEvents.filter((event) => failing.has(event.id)),
      id,
    );
  }, 120_000);

  test.concurrent.each([
    ['digits', '{"id":9007199254740993,"p":10.50,"x":1e400,"b":1,"10":2,"2":3, "s":"\\u00e9 é \\/"}'],
    ['scripts', '{"t":"ሰላም 🌍"}'],
    ['surrogate', '{"s":"\\ud83d"}'],
  ])('%s survive a first attempt, a retry, a replay and the API', async (name, data) => {
    const created = await webhook(name, () => (receiver.received(`/${name}`).length === 1 ? 500 : 200));
    const { id } = await publish(name, data);
    await api.post(`deliveries/${(await delivery(created, { status: 'delivered' })).id}/replay`);
    const { attempts } = await delivery(created, { attemptCount: 3 });
    const text = `{"id":"${id}","event":"test","tenant":"${name}","data":${data}}`;
    expect(attempts.map(({ request }) => request.body)).toEqual([text, text, text]);
    for (const { body, headers } of receiver.received(`/${name}`)) {
      expect(String(body)).toBe(text);
      new Webhook(created.secret).verify(body, headers);
    }
  });

  test.concurrent('an event of the largest size passes every tier, the DLQ and a replay', async () => {
    const created = await webhook('large', () => (receiver.received('/large').length <= 6 ? 500 : 200));
    await publish('large', `"${'x'.repeat(limits.eventBytes - '{"event":"test","tenant":"large","data":""}'.length)}"`);
    await delivery(created, { status: 'undelivered' });
    await api.post('replays', { dlq: { from: '2026-01-01' }, filter: { webhook: created.id } });
    await delivery(created, { status: 'delivered', attemptCount: 7 });
    const [first, ...later] = receiver.received('/large').map(({ body }) => body);
    expect(first.length).toBeGreaterThan(limits.eventBytes);
    expect(later.every((body) => body.equals(first))).toBe(true);
  });

  test.concurrent.each([
    ['binary', { body: Buffer.from([0, 0xff, 0xfe]) }, { status: 'delivered' }, /^$/],
    ['emoji', { body: `${'x'.repeat(limits.storedBodyBytes - 2)}🌍` }, { status: 'delivered' }, /^$/],
    [
      'moved',
      { status: 302, headers: { location: '/elsewhere' } },
      { status: 'undelivered', lastAttemptCode: 'WEBHOOK_REJECTED' },
      /302.*\/elsewhere/,
    ],
    ['gone', 410, { status: 'gone', attemptCount: 1 }, /410/],
    ['silent', 'hang', { status: 'retrying', lastAttemptCode: 'WEBHOOK_TIMEOUT' }, /after 2s/],
  ])('the answer of the %s receiver is stored and explained', async (name, answer, expected, reason) => {
    const created = await webhook(name, answer);
    await publish(name);
    expect((await delivery(created, expected)).attempts[0].reason ?? '').toMatch(reason);
    expect(receiver.received('/elsewhere')).toEqual([]);
    expect((await api.get(`webhooks/${created.id}`)).enabled).toBe(true);
  });

  test.concurrent('a retry goes to the changed URL, and each attempt shows the one that it used, masked', async () => {
    const url = receiver.url('/changed').replace('//', '//us%40er:p%3Ass@');
    const created = await webhook('changed', 500, { url });
    await publish('changed');
    const [first] = await receiver.waitFor(1, '/changed');
    await api.patch(`webhooks/${created.id}`, { url: receiver.url('/a%2Fb?k=1%3A2&k=x/y') });
    const { attempts } = await delivery(created, { status: 'delivered' });
    expect(first.headers.authorization).toBe(`Basic ${btoa('us@er:p:ss')}`);
    expect(receiver.received('/a%2Fb').map(({ path }) => path)).toEqual(['/a%2Fb?k=1%3A2&k=x/y']);
    expect(attempts[0].request).toMatchObject({
      url: url.replace('us%40er:p%3Ass', '***:***'),
      headers: { authorization: '***' },
    });
    expect(attempts.at(-1).request.url).toBe(receiver.url('/a%2Fb?k=1%3A2&k=x/y'));
  });

  test.concurrent('a webhook that is deleted while a retry waits gets no more requests', async () => {
    const created = await webhook('deleted', { status: 429, headers: { 'retry-after': '3' } });
    await publish('deleted');
    await receiver.waitFor(1, '/deleted');
    await api.delete(`webhooks/${created.id}`);
    await eventually(
      async () => expect((await api.get('deliveries?tenant=deleted')).data).toMatchObject([{ status: 'cancelled' }]),
      SLOW,
    );
    await eventually(
      async () => (await api.get('status')).topics.find(({ kind }) => kind === 'wait').waiting === 0,
      SLOW,
    );
    expect(receiver.received('/deleted')).toHaveLength(1);
  });

  test.concurrent('one event published 20 times at once is one delivery, sent once', async () => {
    const created = await webhook('twenty', 200);
    await Promise.all(
      Array.from({ length: 20 }, () => api.post('events', { id: 'same', event: 'test', tenant: 'twenty', data: 1 })),
    );
    await delivery(created, { status: 'delivered', attemptCount: 1 });
    expect(receiver.received('/twenty')).toHaveLength(1);
  });
}
