import { type Config, MASK, maskUrl, type Webhook } from '@hookline/core';
import type * as wire from '@hookline/wire';
import { timeOrNull, timeText } from '../http/shown.ts';

/** Everything about a webhook that a request can set, with its secrets in the clear. */
export function clearSettings(webhook: Webhook) {
  const { id, tenant, url, description, enabled, headers, maxConcurrency, rateLimit, signature, body } = webhook;
  const [events, activeFrom] = [[...webhook.events], timeOrNull(webhook.activeFrom)];
  return {
    id,
    tenant,
    url,
    events,
    description,
    enabled,
    headers,
    maxConcurrency,
    rateLimit,
    signature,
    body,
    activeFrom,
  };
}

export function maskedSettings(webhook: Webhook) {
  return {
    ...clearSettings(webhook),
    url: maskUrl(webhook.url),
    headers: Object.fromEntries(Object.keys(webhook.headers).map((name) => [name, MASK])),
    signature: webhook.signature && { ...webhook.signature, secret: MASK },
  };
}

export function shownWebhook(config: Pick<Config, 'health'>, webhook: Webhook): wire.Webhook {
  const health = config.health(webhook.id);
  return {
    ...maskedSettings(webhook),
    failingSince: timeOrNull(health?.failingSince),
    failingReason: health?.failingSince ? health.reason : null,
    createdAt: timeText(webhook.createdAt),
    updatedAt: timeText(webhook.updatedAt),
  };
}
