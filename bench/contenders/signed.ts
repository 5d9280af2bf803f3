import { generateSecret, sign, signingKeyOf } from '@hookline/core';

const key = signingKeyOf(generateSecret());

/** The options of a signed POST, for the contenders that call undici themselves. */
export function signedPost({ origin, pathname }, id, body) {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': sign(key, id, timestamp, body),
  };
  return { origin, path: pathname, method: 'POST', headers, body };
}

export function urlsByTenant(webhooks) {
  const urls = new Map();
  for (const { tenant, url } of webhooks) urls.set(tenant, [...(urls.get(tenant) ?? []), new URL(url)]);
  return urls;
}
