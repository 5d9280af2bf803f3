import type { Cancellation } from '@hookline/core';

/**
 * The rules that may concern an event, found without looking at other tenants' or other events'. A rule is kept for
 * ever: a hold can keep what it covers waiting for any length of time, and retention can be lengthened.
 */
export class CancellationIndex {
  private readonly everyTenant: Cancellation[] = [];
  /** Each list includes the rules for every tenant, so that a look-up builds nothing. */
  private readonly byTenant = new Map<string, Cancellation[]>();
  /** The events of one erasure share its rule, so each costs an entry here and no more. */
  private readonly byEvent = new Map<string, readonly Cancellation[]>();

  add(rule: Cancellation, eventIds = rule.scope.eventId === undefined ? undefined : [rule.scope.eventId]): void {
    const { tenant } = rule.scope;
    if (eventIds) {
      const alone = [rule];
      for (const id of eventIds) this.byEvent.set(id, this.byEvent.get(id)?.concat(rule) ?? alone);
    } else if (tenant === undefined) {
      for (const rules of [this.everyTenant, ...this.byTenant.values()]) rules.push(rule);
    } else {
      this.byTenant.set(tenant, [...(this.byTenant.get(tenant) ?? this.everyTenant), rule]);
    }
  }

  concerning(tenant: string, eventId: string): readonly Cancellation[] {
    const general = this.byTenant.get(tenant) ?? this.everyTenant;
    const particular = this.byEvent.size > 0 ? this.byEvent.get(eventId) : undefined;
    if (!particular) return general;
    return general.concat(particular.map((rule) => ({ ...rule, scope: { ...rule.scope, eventId } })));
  }
}
