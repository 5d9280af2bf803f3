import { ALERT_TENANT, type Scope, type Webhook } from '@hookline/core';
import type { Registry } from '@hookline/registry';
import type { Route } from '@hookline/wire';
import { badField, notFound, Problem } from '../http/problem.ts';
import type { Caller } from './authenticate.ts';

/**
 * Every decision about what a key may do. The table of routes says which scopes may make each call; the methods here
 * keep a key that belongs to a tenant inside it. Naming another tenant is a 403. Another tenant's things are a 404, the
 * same as for things that do not exist.
 */
export class Access {
  /** The one tenant that the key may see, if it is confined to one. */
  readonly tenant: string | undefined;

  private constructor(
    readonly key: Caller,
    private readonly registry: Registry,
  ) {
    this.tenant = key.tenant ?? undefined;
  }

  static to(route: Route, key: Caller, registry: Registry): Access {
    if (key.scope === 'admin' || route.scopes.includes(key.scope)) return new Access(key, registry);
    const needed = ['admin', ...route.scopes].join(' or ');
    throw new Problem(403, `this call needs a key of the scope ${needed}, and this key's is ${key.scope}`);
  }

  /** The tenant that a call is about: the key's own, or else whichever the call names. */
  tenantFor(named: string | undefined, field = 'tenant'): string | undefined {
    if (this.tenant === undefined) return named;
    if (named === undefined || named === this.tenant) return this.tenant;
    throw badField(field, `must be "${this.tenant}", the tenant of this key`, 403);
  }

  /** The filter, narrowed to what the key may see. `path` is where the request holds it. */
  confine<Filter extends Scope>(filter: Filter, path = ''): Filter {
    const tenant = this.tenantFor(filter.tenant, `${path}tenant`);
    if (this.tenant !== undefined && filter.webhook !== undefined) this.webhookTenant(filter.webhook);
    return { ...filter, tenant };
  }

  get seesTroubles(): boolean {
    return this.key.scope === 'admin' || this.key.scope === 'read';
  }

  sees(tenant: string | undefined): boolean {
    return this.tenant === undefined || this.tenant === tenant;
  }

  /** The thing that was looked up by this id, if it exists and the key may see it. */
  found<Thing extends { tenant?: string }>(kind: string, id: string, thing: Thing | undefined): Thing {
    if (thing === undefined || !this.sees(thing.tenant)) throw notFound(kind, id);
    return thing;
  }

  webhook(id: string): Webhook {
    return this.found('webhook', id, this.registry.webhook(id));
  }

  /** Of a deleted webhook too, since its deliveries remain. */
  webhookTenant(id: string): string {
    const tenant = this.registry.webhooks.tenantOf(id);
    return this.found('webhook', id, tenant === undefined ? undefined : { tenant }).tenant;
  }

  /** Whether a hold may delay the key's tenant. */
  isTouchedBy({ tenant, webhook }: Scope): boolean {
    return (
      (tenant === undefined || this.sees(tenant)) &&
      (webhook === undefined || this.sees(this.registry.webhooks.tenantOf(webhook)))
    );
  }

  checkPublishing(tenant: string): void {
    this.tenantFor(tenant);
    if (this.key.scope !== 'admin') refuseAlertTenant(tenant, 403);
  }

  checkReadingSecrets(): void {
    if (this.key.scope === 'read') throw badField('secrets', 'cannot be read with a key of the scope read', 403);
  }
}

/** Only Hookline, and an admin, may act as the tenant of the alerts. */
export function refuseAlertTenant(tenant: string | null | undefined, status = 400): void {
  if (tenant === ALERT_TENANT) throw badField('tenant', `"${ALERT_TENANT}" is reserved for Hookline's alerts`, status);
}
