import type { Cancellation, Hold } from '../webhooks/rules.ts';
import type { Webhook, WebhookHealth } from '../webhooks/webhook.ts';

/** What the router and the dispatcher read from the config topic. Every read is from memory, and on the hot path. */
export interface Config {
  /**
   * Resolves once every change that was acknowledged, in any process, before this call is visible here.
   * Waits for as long as the log is down. `undefined` means that this already holds.
   */
  caughtUp(): Promise<void> | undefined;
  /** The same object until the webhook changes; `undefined` once it is deleted. */
  webhook(id: string): Webhook | undefined;
  /** The tenant's webhooks whose patterns match the type, disabled ones included. */
  subscribers(tenant: string, event: string): readonly Webhook[];
  holds(): readonly Hold[];
  /** The cancellations and erasures that may concern this event; `cancellationOf` decides. */
  cancellations(tenant: string, eventId: string): readonly Cancellation[];
  /** When a replay that may cover this webhook was last asked for; 0 if none was. */
  replayedAt(webhookId: string): number;
  isReplayCancelled(replayId: string): boolean;
  health(webhookId: string): WebhookHealth | undefined;
  /** `undefined` clears it. Rejects when the log cannot be written. */
  setHealth(webhookId: string, health: WebhookHealth | undefined): Promise<void>;
}
