import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_TENANT, generateSecret, type Webhook } from '@hookline/core';
import { type Entry, uniquePart } from '../store/entry.ts';
import { DEFAULT_SETTINGS, type Part, settingsIn } from './parts.ts';
import type { NewWebhook, WebhookChange } from './port.ts';

/** Every part is encrypted whole: a URL's path can be as secret as its password. */
const entryOf = (id: string, part: Part): Entry => ({ id, ...part, secret: true });

export function claimEntry(id: string, webhook: NewWebhook, at: number): Entry {
  const settings = { ...DEFAULT_SETTINGS, url: webhook.url, ...settingsIn(webhook) };
  const data = { at, tenant: webhook.tenant ?? DEFAULT_TENANT, secret: webhook.secret ?? generateSecret(), settings };
  return entryOf(id, { kind: 'webhook', part: uniquePart(), data });
}

export function rotationEntry(id: string, secret: string, overlapMs: number, at: number): Entry {
  return entryOf(id, { kind: 'rotation', part: uniquePart(), data: { at, secret, overlapMs } });
}

/** None when the webhook is like that already. The settings travel in one record, so they take effect together. */
export function changeEntries(webhook: Webhook, change: WebhookChange, at: number): Entry[] {
  const entries: Entry[] = [];
  const settings = settingsIn(change);
  if (!isDeepStrictEqual(settingsIn({ ...webhook, ...settings }), settingsIn(webhook))) {
    entries.push(entryOf(webhook.id, { kind: 'change', part: Object.keys(settings).join(), data: { at, settings } }));
  }
  if (change.secret !== undefined && change.secret !== webhook.secret) {
    entries.push(rotationEntry(webhook.id, change.secret, 0, at));
  }
  return entries;
}
