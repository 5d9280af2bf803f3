import { ALERT_TENANT, eventKeyOf, type WebhookHealth } from '@hookline/core';
import { keepTrying } from '@hookline/log';
import type { DispatcherDeps } from '../deps.ts';

export interface Alert {
  type: 'failing' | 'recovered' | 'undelivered';
  data: { webhookId: string; tenant: string; reason: string; at: string; count?: number; failingSince?: string };
}

/** Publishes alerts as ordinary events, then notes in the configuration that they were raised. */
export class Alerts {
  /** Resolves when every alert so far is written. */
  written: Promise<unknown> = Promise.resolve();

  /** For each webhook, its health as it will be once its writes are through. */
  private readonly unwritten = new Map<string, { health: WebhookHealth | undefined; done: Promise<void> }>();
  private readonly abandoned = new AbortController();

  constructor(private readonly deps: Pick<DispatcherDeps, 'log' | 'topics' | 'config' | 'clock' | 'logger'>) {}

  healthOf(webhookId: string): WebhookHealth | undefined {
    const unwritten = this.unwritten.get(webhookId);
    return unwritten ? unwritten.health : this.deps.config.health(webhookId);
  }

  raise(alert: Alert, health: WebhookHealth | undefined): void {
    const { webhookId } = alert.data;
    const earlier = this.unwritten.get(webhookId)?.done ?? Promise.resolve();
    const done: Promise<void> = earlier
      .then(() => this.write(alert, health))
      .then(() => {
        if (this.unwritten.get(webhookId)?.done === done) this.unwritten.delete(webhookId);
      });
    this.unwritten.set(webhookId, { health, done });
    this.written = this.written.then(() => done);
  }

  abandon(): void {
    this.abandoned.abort();
  }

  private async write({ type, data }: Alert, health: WebhookHealth | undefined): Promise<void> {
    const { log, topics, config, clock, logger } = this.deps;
    const event = `hookline.webhook.${type}`;
    const trying = { clock, logger, what: `raise ${event}`, signal: this.abandoned.signal };
    // The alert tenant's own failures raise none, or a dead alert receiver would feed itself.
    if (data.tenant !== ALERT_TENANT) {
      logger[type === 'recovered' ? 'info' : 'warn'](data, event);
      const id = `evt_${eventKeyOf(Buffer.from(JSON.stringify([type, data])))}`;
      const value = Buffer.from(JSON.stringify({ id, event, tenant: ALERT_TENANT, data }));
      await keepTrying(trying, () => log.append([{ topic: topics.events, partition: 0, value }]));
    }
    await keepTrying(trying, () => config.setHealth(data.webhookId, health));
  }
}
