import { type Attempt, DAY, type DeliveryRef, every, SECOND } from '@hookline/core';
import type { DispatcherDeps } from '../deps.ts';
import type { Alert, Alerts } from './alerts.ts';

/** An unbroken run of failed attempts. */
interface Failure {
  tenant: string;
  since: number;
  reason: string;
}

/** Dead letters that no alert has counted yet. */
interface Uncounted {
  tenant: string;
  count: number;
  reason: string;
}

const iso = (time: number) => new Date(time).toISOString();

/** Watches how each webhook fares, and decides when to raise `failing`, `recovered` and `undelivered`. */
export class Health {
  private readonly failures = new Map<string, Failure>();
  private readonly uncounted = new Map<string, Uncounted>();
  private readonly stopChecking: () => void;

  constructor(
    private readonly deps: Pick<DispatcherDeps, 'config' | 'clock' | 'alertAfterMs'>,
    private readonly alerts: Alerts,
  ) {
    const intervalMs = Math.min(Math.max(deps.alertAfterMs / 10, 100), 5 * SECOND);
    this.stopChecking = every(deps.clock, intervalMs, () => this.check(deps.clock.now()));
  }

  failureOf(webhookId: string): Failure | undefined {
    return this.failures.get(webhookId);
  }

  attempted({ webhookId, tenant }: DeliveryRef, attempt: Attempt, now: number): void {
    const health = this.alerts.healthOf(webhookId);
    if (attempt.reason !== undefined) {
      const since = this.failures.get(webhookId)?.since ?? health?.failingSince ?? attempt.at;
      this.failures.set(webhookId, { tenant, since, reason: attempt.reason });
      return;
    }
    const reason = this.failures.get(webhookId)?.reason;
    this.failures.delete(webhookId);
    if (health === undefined || health.failingSince === null) return;
    const data = {
      webhookId,
      tenant,
      reason: reason ?? health.reason,
      at: iso(now),
      failingSince: iso(health.failingSince),
    };
    this.alerts.raise(
      { type: 'recovered', data },
      health.undeliveredAlert ? { ...health, failingSince: null } : undefined,
    );
  }

  deadLettered({ webhookId, tenant }: DeliveryRef, reason: string, now: number): void {
    const uncounted = { tenant, reason, count: (this.uncounted.get(webhookId)?.count ?? 0) + 1 };
    this.uncounted.set(webhookId, uncounted);
    this.checkUndelivered(webhookId, uncounted, now);
  }

  /** Another process sees these webhooks' attempts now. */
  forgetFailures(moved: (webhookId: string) => boolean): void {
    for (const webhookId of this.failures.keys()) if (moved(webhookId)) this.failures.delete(webhookId);
  }

  stop(): void {
    this.stopChecking();
  }

  private check(now: number): void {
    for (const [webhookId, failure] of this.failures) {
      if (this.deps.config.webhook(webhookId)) this.checkFailing(webhookId, failure, now);
      else this.failures.delete(webhookId);
    }
    for (const [webhookId, uncounted] of this.uncounted) {
      if (this.deps.config.webhook(webhookId)) this.checkUndelivered(webhookId, uncounted, now);
      else this.uncounted.delete(webhookId);
    }
  }

  private checkFailing(webhookId: string, { tenant, since, reason }: Failure, now: number): void {
    const health = this.alerts.healthOf(webhookId);
    if (now - since < this.deps.alertAfterMs || typeof health?.failingSince === 'number') return;
    const alert: Alert = {
      type: 'failing',
      data: { webhookId, tenant, reason, at: iso(now), failingSince: iso(since) },
    };
    this.alerts.raise(alert, { failingSince: since, reason, undeliveredAlert: health?.undeliveredAlert ?? null });
  }

  /** The interval doubles with each alert, up to a day, and starts again after a quiet day beyond it. */
  private checkUndelivered(webhookId: string, { tenant, count, reason }: Uncounted, now: number): void {
    const health = this.alerts.healthOf(webhookId);
    const last = health?.undeliveredAlert;
    if (last && now < last.at + last.intervalMs) return;
    const goesOn = last && now < last.at + last.intervalMs + DAY;
    const intervalMs = Math.min(goesOn ? 2 * last.intervalMs : this.deps.alertAfterMs, DAY);
    this.uncounted.delete(webhookId);
    this.alerts.raise(
      { type: 'undelivered', data: { webhookId, tenant, reason, at: iso(now), count } },
      { failingSince: health?.failingSince ?? null, reason, undeliveredAlert: { at: now, intervalMs } },
    );
  }
}
