import { ALERT_TENANT, DEFAULT_TENANT, type Webhook, type WebhookHealth } from '@hookline/core';
import { newestFirst } from '../paging.ts';
import { type Entry, removal } from '../store/entry.ts';
import type { Store } from '../store/store.ts';
import { claimOf, compose, DELETION, type Deletion, PART_KINDS, type Part, spentParts } from './parts.ts';
import { TenantWebhooks } from './subscriptions.ts';

export const HEALTH = 'health';

const NONE: readonly Webhook[] = [];

export const isCustomer = (tenant: string): boolean => tenant !== DEFAULT_TENANT && tenant !== ALERT_TENANT;

/** The webhooks as they stand, indexed for routing and for lists. */
export class WebhookTable {
  readonly byId = new Map<string, Webhook>();
  readonly deletions;
  readonly health;
  /** As JSON. They are seldom read, and each full collection would otherwise visit all of their objects. */
  private readonly parts = new Map<string, string>();
  private readonly tenants = new Map<string, TenantWebhooks>();
  /** Those that have had more than one part, and so may have spent ones. */
  private readonly changed = new Set<string>();
  private sorted: Webhook[] | undefined;

  constructor(private readonly store: Store) {
    this.deletions = store.table<Deletion>(DELETION);
    this.health = store.table<WebhookHealth>(HEALTH);
    store.on(DELETION, ({ id }) => this.recompose(id, []));
    for (const kind of PART_KINDS) store.on(kind, (entry) => this.applyPart(entry));
  }

  subscribers(tenant: string, event: string): readonly Webhook[] {
    return this.tenants.get(tenant)?.of(event) ?? NONE;
  }

  count(tenant?: string): number {
    return tenant === undefined ? this.byId.size : (this.tenants.get(tenant)?.size ?? 0);
  }

  hasCustomers(): boolean {
    for (const tenant of this.tenants.keys()) if (isCustomer(tenant)) return true;
    return false;
  }

  newestFirst(): readonly Webhook[] {
    this.sorted ??= [...this.byId.values()].sort(newestFirst);
    return this.sorted;
  }

  /** The `part` of the claim that holds. */
  claim(id: string): string | undefined {
    return claimOf(this.partsOf(id))?.part;
  }

  removals(id: string, parts = this.partsOf(id)): Entry[] {
    return parts.map(({ kind, part }) => removal({ kind, id, part }));
  }

  leftovers(now: number): Entry[] {
    const entries: Entry[] = [];
    for (const id of this.parts.keys()) {
      if (this.deletions.has(id)) entries.push(...this.removals(id));
      else if (this.changed.has(id)) entries.push(...this.removals(id, spentParts(this.partsOf(id), now)));
    }
    for (const id of this.health.keys()) if (this.deletions.has(id)) entries.push(removal({ kind: HEALTH, id }));
    return entries;
  }

  private applyPart({ kind, id, part, data }: Entry): void {
    const parts = this.partsOf(id);
    const index = parts.findIndex((known) => known.kind === kind && known.part === part);
    // A write that was retried can be stored twice. A claim keeps the place of its first copy.
    if (index >= 0 && data && kind === 'webhook') return;
    const next = parts.filter((_, at) => at !== index).concat(data ? [{ kind, part, data } as Part] : []);
    if (next.length > 1) this.changed.add(id);
    if (next.length > 0) this.parts.set(id, JSON.stringify(next));
    else this.parts.delete(id);
    this.recompose(id, next);
  }

  private partsOf(id: string): Part[] {
    return JSON.parse(this.parts.get(id) ?? '[]');
  }

  private recompose(id: string, parts: readonly Part[]): void {
    const before = this.byId.get(id);
    const after = this.deletions.has(id) ? undefined : compose(id, parts, this.store.now());
    this.sorted = undefined;
    if (before) {
      this.tenants.get(before.tenant)?.remove(before);
      if (this.count(before.tenant) === 0) this.tenants.delete(before.tenant);
    }
    if (!after) return void this.byId.delete(id);
    const subscriptions = this.tenants.get(after.tenant) ?? new TenantWebhooks();
    subscriptions.add(after);
    this.tenants.set(after.tenant, subscriptions);
    this.byId.set(id, after);
  }
}
