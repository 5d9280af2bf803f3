import fc from 'fast-check';
import { Webhook } from 'standardwebhooks';
import { systemClock } from '../ports/clock.ts';
import { generateSecret, webhookIdHeader } from '../webhooks/signing.ts';
import { makeAttempt } from './attempt.ts';
import { buildRequest } from './request.ts';

const webhookWith = (fields) => ({
  url: 'https://example.test/h',
  headers: {},
  secret: generateSecret(),
  retiringSecrets: [],
  signature: null,
  body: 'event',
  ...fields,
});
const delivery = { eventId: 'a.b', attempt: 2, body: Buffer.from('{"event":"x","data": {"p":10.50,"t":"ሰላም 🌍"} }') };
const verifies = (secret, { body, headers }) => {
  try {
    return Boolean(new Webhook(secret).verify(body, headers));
  } catch {
    return false;
  }
};

test('a rotated secret signs beside the new one until its time', () => {
  const old = generateSecret();
  const now = Date.now();
  const webhook = webhookWith({ retiringSecrets: [{ secret: old, until: now + 2000 }] });
  const during = buildRequest(webhook, delivery, now + 1000);
  const later = buildRequest(webhook, delivery, now + 3000);
  expect([verifies(old, during), verifies(webhook.secret, during)]).toEqual([true, true]);
  expect([verifies(old, later), verifies(webhook.secret, later)]).toEqual([false, true]);
  expect(during.headers).toMatchObject({ 'webhook-id': 'a%2Eb', 'hookline-attempt': '2' });
});

test('body "data" sends and signs the bytes of data alone', () => {
  const webhook = webhookWith({ body: 'data' });
  const request = buildRequest(webhook, delivery, Date.now());
  expect(String(request.body)).toBe('{"p":10.50,"t":"ሰላም 🌍"}');
  expect(verifies(webhook.secret, request)).toBe(true);
});

test('two ids never share a webhook-id, and none has a dot', () => {
  const id = fc.array(fc.constantFrom('.', '%', '25', '2E', 'a'), { maxLength: 4 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(id, id, (one, other) => {
      expect(webhookIdHeader(one) === webhookIdHeader(other)).toBe(one === other);
      expect(webhookIdHeader(one)).not.toContain('.');
    }),
    {
      seed: 4,
      numRuns: 3000,
      examples: [
        ['.', '%2E'],
        ['%2E', '%252E'],
      ],
    },
  );
});

test('credentials and header values are sent, and masked in the attempt even when the receiver echoes them', async () => {
  const webhook = webhookWith({
    url: 'http://us%40er:p%3Assword@127.0.0.1:9/h?a=1',
    headers: { 'X-Token': 'Bearer t0p-secret' },
  });
  const sent = [];
  const send = async (request) => {
    sent.push(request);
    const body = `${JSON.stringify(request.headers)} t0p-secret p:ssword`;
    return { kind: 'response', response: { status: 401, headers: { echo: request.headers['x-token'] }, body } };
  };
  const attempt = await makeAttempt({ sender: { send }, clock: systemClock }, webhook, delivery);
  const basic = Buffer.from('us@er:p:ssword').toString('base64');
  expect(sent[0]).toMatchObject({
    url: 'http://127.0.0.1:9/h?a=1',
    headers: { authorization: `Basic ${basic}`, 'x-token': 'Bearer t0p-secret' },
  });
  expect(attempt).toMatchObject({
    url: 'http://***:***@127.0.0.1:9/h?a=1',
    reason: 'the receiver answered 401 Unauthorized',
  });
  expect(JSON.stringify(attempt)).not.toMatch(new RegExp(`t0p-secret|ssword|${basic}`));
});
