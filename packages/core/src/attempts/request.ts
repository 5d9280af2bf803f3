import { bytesAt } from '../events/json-span.ts';
import type { OutgoingRequest } from '../ports/sender.ts';
import type { Delivery } from '../records/delivery.ts';
import { sign, signExtra, signingKeyOf, webhookIdHeader } from '../webhooks/signing.ts';
import { MASK, maskUrl, splitCredentials } from '../webhooks/url.ts';
import type { Webhook } from '../webhooks/webhook.ts';

/** Headers that Hookline or HTTP itself sets, which a webhook may therefore not. */
export const RESERVED_HEADER =
  /^(content-(type|length|encoding)|transfer-encoding|host|connection|keep-alive|upgrade|expect|te|trailer|proxy-.*|webhook-(id|timestamp|signature)|hookline-.*)$/i;

/** Shorter values, such as `true` or `v2`, are no secret and would blot out honest text. */
const SHORTEST_ECHO = 6;

/** What every request to one webhook has in common, worked out once. */
function prepare(webhook: Webhook) {
  const { url, authorization } = splitCredentials(webhook.url);
  const secretHeaders: Record<string, string> = authorization ? { authorization } : {};
  for (const [name, value] of Object.entries(webhook.headers)) secretHeaders[name.toLowerCase()] = value;
  const names = Object.keys(secretHeaders);
  const values = Object.values(secretHeaders);
  const password = authorization && Buffer.from(authorization.slice(6), 'base64').toString().replace(/^.*?:/, '');
  return {
    url,
    shownUrl: maskUrl(webhook.url),
    key: signingKeyOf(webhook.secret),
    retiring: webhook.retiringSecrets.map(({ secret, until }) => ({ key: signingKeyOf(secret), until })),
    secretHeaders: names.length > 0 ? secretHeaders : undefined,
    masks: Object.fromEntries(names.map((name) => [name, MASK])),
    secrets: [
      ...values,
      ...values.map((value) => value.replace(/^(bearer|basic|token) +/i, '')),
      password ?? '',
      ...[webhook, ...webhook.retiringSecrets].map(({ secret }) => secret.replace('whsec_', '')),
      webhook.signature?.secret ?? '',
    ].filter((secret) => secret.length >= SHORTEST_ECHO),
  };
}

const prepared = new WeakMap<Webhook, ReturnType<typeof prepare>>();

export interface SignedRequest extends OutgoingRequest {
  /** The same, fit for history, and without the `plainHeaders`. */
  shown: { url: string; headers: Record<string, string> };
  /** What must be masked should the receiver echo it. */
  secrets: readonly string[];
}

/** The bytes that a webhook with `body: "data"` gets. */
export const dataOf = (event: Buffer): Buffer => bytesAt(event, ['data']) ?? event;

/** The headers that follow from the attempt itself. History stores only the others, so these are a stored format too. */
export const plainHeaders = (eventId: string, attempt: number, at: number) => ({
  'content-type': 'application/json',
  'user-agent': 'Hookline',
  'webhook-id': webhookIdHeader(eventId),
  'webhook-timestamp': String(Math.floor(at / 1000)),
  'hookline-attempt': String(attempt),
});

/** Signs afresh, with the webhook as it stands now. */
export function buildRequest(
  webhook: Webhook,
  delivery: Pick<Delivery, 'eventId' | 'body' | 'attempt'>,
  now: number,
): SignedRequest {
  let common = prepared.get(webhook);
  if (common === undefined) {
    common = prepare(webhook);
    prepared.set(webhook, common);
  }
  const body = webhook.body === 'data' ? dataOf(delivery.body) : delivery.body;
  const plain = plainHeaders(delivery.eventId, delivery.attempt, now);
  const { 'webhook-id': id, 'webhook-timestamp': timestamp } = plain;
  let signature = sign(common.key, id, timestamp, body);
  for (const { key, until } of common.retiring) if (now < until) signature += ` ${sign(key, id, timestamp, body)}`;

  const signed: Record<string, string> = { 'webhook-signature': signature };
  if (webhook.signature) signed[webhook.signature.header.toLowerCase()] = signExtra(webhook.signature, timestamp, body);
  const { secretHeaders } = common;
  return {
    url: common.url,
    tenant: webhook.tenant,
    headers: Object.assign(plain, signed, secretHeaders),
    body,
    shown: { url: common.shownUrl, headers: secretHeaders ? { ...signed, ...common.masks } : signed },
    secrets: common.secrets,
  };
}
