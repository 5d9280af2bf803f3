import type { ApiKey } from '@hookline/registry';
import type * as wire from '@hookline/wire';
import { refuseAlertTenant } from '../access/access.ts';
import type { Context, SomeHandlers } from '../http/call.ts';
import { notFound } from '../http/problem.ts';
import { shownPage, timeOrNull, timeText } from '../http/shown.ts';

function shownKey({ id, scope, tenant, description, createdAt, expiresAt }: ApiKey): wire.Key {
  return { id, scope, tenant, description, createdAt: timeText(createdAt), expiresAt: timeOrNull(expiresAt) };
}

export function keyHandlers({ registry: { keys }, audit, maxEventBytes }: Context) {
  const act = (action: string, { id, tenant, scope, expiresAt }: ApiKey) => ({
    action,
    subject: id,
    tenant,
    detail: { scope, expiresAt: timeOrNull(expiresAt) },
  });

  return {
    getMe: ({ access: { key } }) => ({
      keyId: key.id,
      scope: key.scope,
      tenant: key.tenant,
      expiresAt: timeOrNull(key.expiresAt),
      maxEventBytes,
    }),

    async createKey({ access, body }) {
      refuseAlertTenant(body.tenant);
      const made = await keys.create(body);
      await audit.record(access.key, act('key.create', made));
      return { ...shownKey(made), key: made.key };
    },

    listKeys: ({ query }) => shownPage(keys.list(query), shownKey),

    async deleteKey({ access, params: { id } }) {
      const key = keys.get(id);
      if (key === undefined) throw notFound('key', id);
      await keys.revoke(id);
      await audit.record(access.key, act('key.revoke', key));
      return undefined;
    },
  } satisfies SomeHandlers;
}
