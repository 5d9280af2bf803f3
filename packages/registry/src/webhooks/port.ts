import type { Webhook, WebhookHealth } from '@hookline/core';
import type { Page, PageRequest } from '../paging.ts';

export type WebhookSettings = Omit<Webhook, 'id' | 'tenant' | 'secret' | 'retiringSecrets' | 'createdAt' | 'updatedAt'>;

/** What is left out, or `undefined`, takes its default. The caller has checked each value's form. */
export type NewWebhook = Pick<Webhook, 'url'> & Partial<WebhookSettings & Pick<Webhook, 'id' | 'tenant' | 'secret'>>;

/** Each setting that is present is replaced whole. A `secret` replaces all others at once. */
export type WebhookChange = Partial<WebhookSettings & Pick<Webhook, 'secret'>>;

export interface WebhookQuery extends PageRequest {
  tenant?: string;
  enabled?: boolean;
  failing?: boolean;
  /** Text in the id, tenant, description or masked URL, in any letter case. */
  q?: string;
}

export interface ImportResult {
  /** In the order of the input. */
  webhooks: Webhook[];
  created: number;
  updated: number;
  unchanged: number;
}

export interface Webhooks {
  list(query?: WebhookQuery): Page<Webhook>;
  count(tenant?: string): number;
  /** Those with a `failingSince`, the longest failing first. */
  failing(): { webhook: Webhook; health: WebhookHealth }[];
  /** The tenant of a webhook, even of a deleted one. */
  tenantOf(id: string): string | undefined;
  create(webhook: NewWebhook): Promise<Webhook>;
  /**
   * Checks every webhook before it changes any. One that exists in the same tenant, by its id or, without an id, by its
   * URL, is brought up to date, so an import can be run twice.
   */
  import(webhooks: readonly NewWebhook[], options?: { dryRun?: boolean }): Promise<ImportResult>;
  change(id: string, change: WebhookChange): Promise<Webhook>;
  /** Every earlier secret stops signing within `overlapMs`. Resolves with the new one, generated unless given. */
  rotate(id: string, rotation: { overlapMs: number; secret?: string }): Promise<string>;
  delete(id: string): Promise<void>;
}
