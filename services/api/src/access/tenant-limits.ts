import { MINUTE, SECOND, type Webhook } from '@hookline/core';
import type { WebhookChange } from '@hookline/registry';
import type { ApiDeps } from '../deps.ts';
import { badField, Problem } from '../http/problem.ts';
import type { Access } from './access.ts';

/** What a tenant's own keys can make. An admin acting for the tenant is not held to these. */
export const TENANT_LIMITS = {
  webhooks: 100,
  maxConcurrency: 256,
  headers: 20,
  eventPatterns: 250,
  runningBulkReplays: 5,
  runningReplaysById: 100,
  dryRunsAtOnce: 2,
  testSendsPerMinute: 30,
} as const;

export class TenantLimits {
  /** By kind and tenant, what is being made and is not yet stored, so that calls made at once cannot pass a limit. */
  private readonly underWay = new Map<string, number>();
  private testSends = { since: 0, counts: new Map<string, number>() };

  constructor(private readonly deps: Pick<ApiDeps, 'registry' | 'clock'>) {}

  /** What an admin has set above a limit may stay. */
  checkSettings({ tenant }: Access, change: WebhookChange, stored?: Webhook): void {
    if (tenant === undefined) return;
    const check = (field: string, limit: number, unit: string, measure: (of: WebhookChange) => number | undefined) => {
      if ((measure(change) ?? 0) <= Math.max(limit, measure(stored ?? {}) ?? 0)) return;
      throw badField(field, `must be at most ${limit}${unit} for a tenant's key`);
    };
    check('maxConcurrency', TENANT_LIMITS.maxConcurrency, '', (of) => of.maxConcurrency);
    check('headers', TENANT_LIMITS.headers, ' entries', (of) => Object.keys(of.headers ?? {}).length);
    check('events', TENANT_LIMITS.eventPatterns, ' entries', (of) => of.events?.length);
  }

  addWebhook<Made>({ tenant }: Access, make: () => Promise<Made>): Promise<Made> {
    if (tenant === undefined) return make();
    const limit = TENANT_LIMITS.webhooks;
    const room = limit - this.deps.registry.webhooks.count(tenant);
    const refusal = () => new Problem(409, `a tenant may have ${limit} webhooks; delete one first`);
    return this.within(`webhooks ${tenant}`, room, refusal, make);
  }

  addReplay<Made>({ tenant }: Access, byId: boolean, make: () => Promise<Made>): Promise<Made> {
    if (tenant === undefined) return make();
    const limit = byId ? TENANT_LIMITS.runningReplaysById : TENANT_LIMITS.runningBulkReplays;
    const kind = byId ? 'replays of single deliveries' : 'bulk replays';
    const running = this.deps.registry.replays.running(tenant).filter(({ deliveryIds }) => byId === !!deliveryIds);
    const detail = `a tenant may have ${limit} ${kind} running; wait for one to end, or cancel it`;
    const refusal = () => new Problem(429, detail, { retryAfterSeconds: 5 });
    return this.within(`${kind} ${tenant}`, limit - running.length, refusal, make);
  }

  dryRun<Counts>({ tenant }: Access, count: () => Promise<Counts>): Promise<Counts> {
    if (tenant === undefined) return count();
    const limit = TENANT_LIMITS.dryRunsAtOnce;
    const refusal = () => new Problem(429, `a tenant may have ${limit} dry runs at once`, { retryAfterSeconds: 1 });
    return this.within(`dry runs ${tenant}`, limit, refusal, count);
  }

  /** Counted by each process for itself. */
  countTestSend({ tenant }: Access): void {
    if (tenant === undefined) return;
    const now = this.deps.clock.now();
    if (now - this.testSends.since >= MINUTE) this.testSends = { since: now, counts: new Map() };
    const { since, counts } = this.testSends;
    const count = counts.get(tenant) ?? 0;
    if (count >= TENANT_LIMITS.testSendsPerMinute) {
      const retryAfterSeconds = Math.ceil((since + MINUTE - now) / SECOND);
      throw new Problem(429, `a tenant may make ${count} test sends a minute`, { retryAfterSeconds });
    }
    counts.set(tenant, count + 1);
  }

  private async within<Made>(name: string, room: number, refusal: () => Problem, make: () => Promise<Made>) {
    const others = this.underWay.get(name) ?? 0;
    if (others >= room) throw refusal();
    this.underWay.set(name, others + 1);
    try {
      return await make();
    } finally {
      const left = (this.underWay.get(name) ?? 1) - 1;
      if (left > 0) this.underWay.set(name, left);
      else this.underWay.delete(name);
    }
  }
}
