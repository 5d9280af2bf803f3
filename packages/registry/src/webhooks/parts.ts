import { DEFAULT_MAX_CONCURRENCY, type Webhook } from '@hookline/core';
import type { WebhookSettings } from './port.ts';

/**
 * The records that make up a webhook. Compaction keeps the last record of a key, so whatever must survive a racing
 * write has a key of its own, and none is ever written from a stale copy of another.
 */
export type Part =
  /** Each creator has its own `part`, and the first in the topic holds. */
  | { kind: 'webhook'; part: string; data: Claim }
  /** The `part` lists the settings that it changes, so only a change of the same ones replaces it. */
  | { kind: 'change'; part: string; data: { at: number; settings: Partial<WebhookSettings> } }
  /** Each rotation has its own `part`, so two that race both keep their secret. */
  | { kind: 'rotation'; part: string; data: { at: number; secret: string; overlapMs: number } };

export const PART_KINDS = ['webhook', 'change', 'rotation'] as const;

/** Kept for ever, and above any part: this is why an id is never used again. */
export const DELETION = 'deletion';

export interface Deletion {
  tenant: string;
  at: number;
}

export interface Claim {
  at: number;
  tenant: string;
  secret: string;
  settings: WebhookSettings;
}

export const DEFAULT_SETTINGS: Omit<WebhookSettings, 'url'> = {
  events: ['*'],
  description: '',
  enabled: true,
  headers: {},
  maxConcurrency: DEFAULT_MAX_CONCURRENCY,
  rateLimit: null,
  signature: null,
  body: 'event',
  activeFrom: null,
};

const SETTINGS = ['url', ...Object.keys(DEFAULT_SETTINGS)] as (keyof WebhookSettings)[];

/** The settings that the input gives, always in the same order, and nothing else of it. */
export function settingsIn(input: Partial<WebhookSettings>): Partial<WebhookSettings> {
  return Object.fromEntries(SETTINGS.filter((name) => input[name] !== undefined).map((name) => [name, input[name]]));
}

export const claimOf = (parts: readonly Part[]) => parts.find((part) => part.kind === 'webhook');

/** The webhook that its parts, in the order of the topic, add up to. */
export function compose(id: string, parts: readonly Part[], now: number): Webhook | undefined {
  const claim = claimOf(parts)?.data;
  if (!claim) return undefined;
  let { settings, secret, at: updatedAt } = claim;
  let retiring: Webhook['retiringSecrets'] = [];
  for (const { kind, data } of parts) {
    if (kind === 'webhook') continue;
    updatedAt = Math.max(updatedAt, data.at);
    if (kind === 'change') {
      settings = { ...settings, ...data.settings };
      continue;
    }
    const until = data.overlapMs > 0 ? data.at + data.overlapMs : 0;
    retiring = [...retiring, { secret, until }].map((old) => ({ ...old, until: Math.min(old.until, until) }));
    secret = data.secret;
  }
  // Spelled out, so that every webhook has one shape on the hot path.
  return {
    id,
    tenant: claim.tenant,
    url: settings.url,
    events: settings.events,
    description: settings.description,
    enabled: settings.enabled,
    headers: settings.headers,
    maxConcurrency: settings.maxConcurrency,
    rateLimit: settings.rateLimit,
    secret,
    retiringSecrets: retiring.filter((old) => old.until > now && old.secret !== secret),
    signature: settings.signature,
    body: settings.body,
    activeFrom: settings.activeFrom,
    createdAt: claim.at,
    updatedAt,
  };
}

/** The parts that no longer add anything: claims that lost, and rotations before one whose overlap is over. */
export function spentParts(parts: readonly Part[], now: number): Part[] {
  const claim = claimOf(parts);
  const over = parts.findLastIndex(({ kind, data }) => kind === 'rotation' && data.at + data.overlapMs <= now);
  return parts.filter((part, index) =>
    part.kind === 'webhook' ? part !== claim : part.kind === 'rotation' && index < over,
  );
}
