import type { Webhook } from '@hookline/core';

/** How many types a tenant's cache may hold beyond those that its patterns name. */
const SPARE_TYPES = 10_000;

/** One tenant's webhooks. Most of very many tenants are idle, so each gets its index only with its first event. */
export class TenantWebhooks {
  private readonly all = new Set<Webhook>();
  private index: Subscriptions | undefined;

  get size(): number {
    return this.all.size;
  }

  add(webhook: Webhook): void {
    this.all.add(webhook);
    this.index?.add(webhook);
  }

  remove(webhook: Webhook): void {
    this.all.delete(webhook);
    this.index?.remove(webhook);
  }

  of(type: string): readonly Webhook[] {
    if (this.index === undefined) {
      this.index = new Subscriptions();
      for (const webhook of this.all) this.index.add(webhook);
    }
    return this.index.of(type);
  }
}

/** Webhooks by pattern. Finding a type's subscribers costs the same however many others there are. */
class Subscriptions {
  private readonly byPattern = new Map<string, Set<Webhook>>();
  private readonly byType = new Map<string, readonly Webhook[]>();

  add(webhook: Webhook): void {
    for (const pattern of webhook.events) {
      this.byPattern.set(pattern, (this.byPattern.get(pattern) ?? new Set<Webhook>()).add(webhook));
    }
    this.changed();
  }

  remove(webhook: Webhook): void {
    for (const pattern of webhook.events) {
      const webhooks = this.byPattern.get(pattern);
      webhooks?.delete(webhook);
      if (webhooks?.size === 0) this.byPattern.delete(pattern);
    }
    this.changed();
  }

  of(type: string): readonly Webhook[] {
    return this.byType.get(type) ?? this.find(type);
  }

  private changed(): void {
    if (this.byType.size > 0) this.byType.clear();
  }

  private find(type: string): readonly Webhook[] {
    const patterns = ['*', type];
    for (let dot = type.indexOf('.'); dot >= 0; dot = type.indexOf('.', dot + 1)) {
      patterns.push(`${type.slice(0, dot)}.*`);
    }
    const found = [...new Set(patterns.flatMap((pattern) => [...(this.byPattern.get(pattern) ?? [])]))];
    if (this.byType.size >= this.byPattern.size + SPARE_TYPES) this.byType.clear();
    this.byType.set(type, found);
    return found;
  }
}
