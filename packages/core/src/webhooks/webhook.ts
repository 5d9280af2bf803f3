export const DEFAULT_TENANT = 'default';
/** The tenant of Hookline's own alerts. */
export const ALERT_TENANT = 'hookline';
export const DEFAULT_MAX_CONCURRENCY = 64;

/** A signature that a receiver already checks, sent beside the standard one. */
export type ExtraSignature =
  | { scheme: 'hmac-sha256'; header: string; encoding: 'hex' | 'base64'; prefix: string; secret: string }
  | { scheme: 'stripe'; header: string; secret: string };

/** A webhook as it stands in memory, with its secrets in the clear. Never changed in place. */
export interface Webhook {
  id: string;
  tenant: string;
  /** As saved, credentials included. Show it through `maskUrl`. */
  url: string;
  /** Patterns: `*`, an exact type, or `sms.*`. */
  events: readonly string[];
  description: string;
  enabled: boolean;
  headers: Readonly<Record<string, string>>;
  maxConcurrency: number;
  /** Attempts a second. */
  rateLimit: number | null;
  secret: string;
  /** Secrets that were rotated out, each signing beside the current one until its time. */
  retiringSecrets: readonly { secret: string; until: number }[];
  signature: ExtraSignature | null;
  /** `data` sends the event's `data` without the envelope. */
  body: 'event' | 'data';
  /** Events published earlier do not match. */
  activeFrom: number | null;
  createdAt: number;
  updatedAt: number;
}

/** What the dispatcher has raised about a webhook. A healthy webhook has none. */
export interface WebhookHealth {
  /** Set once every attempt has failed for `ALERT_AFTER`. */
  failingSince: number | null;
  reason: string;
  /** When `hookline.webhook.undelivered` was last raised, and how long the next one waits. */
  undeliveredAlert: { at: number; intervalMs: number } | null;
}
