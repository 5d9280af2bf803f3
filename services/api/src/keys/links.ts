import { nameFault, SECOND } from '@hookline/core';
import type { Link, Routes } from '@hookline/wire';
import { refuseAlertTenant } from '../access/access.ts';
import { ADMIN, type Caller } from '../access/authenticate.ts';
import type { Call, Context, SomeHandlers } from '../http/call.ts';
import { badField } from '../http/problem.ts';
import { timeText } from '../http/shown.ts';

/**
 * A link is a key that expires: a tenant's, or without a tenant an admin's. It dies with the stored key that asked for
 * it, however many links lie between.
 */
export async function makeLink(
  { registry, clock, audit, publicUrl }: Context,
  asker: Caller,
  { origin, lifetimeMs, tenant }: { origin: string; lifetimeMs: number; tenant?: string },
): Promise<Link> {
  const expiresAt = clock.now() + lifetimeMs;
  // The admin key of the settings is not stored, and so is no parent.
  const parentId = asker.link || asker.id === ADMIN.id ? asker.parentId : asker.id;
  const scope = tenant === undefined ? 'admin' : 'tenant';
  const { id, key } = await registry.keys.create({ scope, tenant, expiresAt, link: true, parentId });
  const detail = { scope, expiresAt: timeText(expiresAt) };
  await audit.record(asker, { action: 'link.create', subject: id, tenant, detail });
  return { url: `${(publicUrl ?? origin).replace(/\/+$/, '')}/#key=${key}`, keyId: id, expiresAt: detail.expiresAt };
}

export function linkHandlers(context: Context) {
  function linkFor({ access, request, body }: Omit<Call<Routes['createSignInLink']>, 'params'>, tenant?: string) {
    const origin = `${request.protocol}://${request.host}`;
    return makeLink(context, access.key, { origin, lifetimeMs: body.expiresInSeconds * SECOND, tenant });
  }

  return {
    createPortalLink(call) {
      const { tenant } = call.params;
      const fault = nameFault(tenant);
      if (fault) throw badField('tenant', fault);
      refuseAlertTenant(tenant);
      return linkFor(call, tenant);
    },

    createSignInLink: (call) => linkFor(call),
  } satisfies SomeHandlers;
}
