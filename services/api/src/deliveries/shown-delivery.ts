import { type Config, dataOf, maskUrl, plainHeaders, type Webhook } from '@hookline/core';
import type { AttemptRow, DeliveryRow } from '@hookline/history';
import type * as wire from '@hookline/wire';
import { timeOrNull, timeText } from '../http/shown.ts';

/** An export shows the same few webhooks millions of times. */
const maskedUrls = new WeakMap<Webhook, string>();

function shownUrl(webhook: Webhook | undefined): string | null {
  if (webhook === undefined) return null;
  const url = maskedUrls.get(webhook) ?? maskUrl(webhook.url);
  maskedUrls.set(webhook, url);
  return url;
}

export function shownDelivery(config: Pick<Config, 'webhook'>, row: DeliveryRow): wire.Delivery {
  return {
    id: row.id,
    tenant: row.tenant,
    webhookId: row.webhookId,
    webhookUrl: shownUrl(config.webhook(row.webhookId)),
    eventId: row.eventId,
    event: row.event,
    status: row.status,
    code: row.code,
    reason: row.reason,
    lastAttemptCode: row.lastAttemptCode,
    lastResponseStatus: row.lastResponseStatus,
    attemptCount: row.attemptCount,
    createdAt: timeText(row.createdAt),
    lastAttemptAt: timeOrNull(row.lastAttemptAt),
    nextAttemptAt: timeOrNull(row.nextAttemptAt),
    deliveredAt: timeOrNull(row.deliveredAt),
  };
}

/** `event` is the event's bytes, or null once they have expired. */
export function shownAttempt(attempt: AttemptRow, eventId: string, event: Buffer | null): wire.Attempt {
  const sent = event && attempt.dataOnly ? dataOf(event) : event;
  const headers = { ...plainHeaders(eventId, attempt.number, attempt.at), ...attempt.headers };
  return {
    id: attempt.id,
    number: attempt.number,
    at: timeText(attempt.at),
    durationMs: attempt.durationMs,
    code: attempt.code ?? null,
    reason: attempt.reason ?? null,
    replayId: attempt.replayId ?? null,
    request: { url: attempt.url, headers, body: sent?.toString() ?? null },
    response: attempt.response ?? null,
  };
}
