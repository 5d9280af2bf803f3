import { DEFAULT_TENANT, SECOND, type Webhook } from '@hookline/core';
import type { Context, SomeHandlers } from '../http/call.ts';
import { badField } from '../http/problem.ts';
import { shownPage, timeOrNull } from '../http/shown.ts';
import { maskedSettings, shownWebhook } from './shown-webhook.ts';
import { vetSettings } from './vet-settings.ts';

export function webhookHandlers({ registry, guard, clock, audit, tenantLimits }: Context) {
  const { webhooks } = registry;
  const show = (webhook: Webhook) => shownWebhook(registry, webhook);
  const act = (verb: string, { id, tenant }: Webhook, detail?: object) => ({
    action: `webhook.${verb}`,
    subject: id,
    tenant,
    detail,
  });

  function overlapUntil({ retiringSecrets }: Webhook): string | null {
    const until = Math.max(...retiringSecrets.map(({ until }) => until));
    return timeOrNull(until > clock.now() ? until : null);
  }

  return {
    async createWebhook({ access, body }) {
      const tenant = access.tenantFor(body.tenant);
      const settings = vetSettings(guard, body, tenant ?? DEFAULT_TENANT);
      tenantLimits.checkSettings(access, settings);
      const create = () => webhooks.create({ url: body.url, ...settings, id: body.id, tenant });
      const webhook = await tenantLimits.addWebhook(access, create);
      await audit.record(access.key, act('create', webhook, maskedSettings(webhook)));
      return { ...show(webhook), secret: webhook.secret };
    },

    listWebhooks: ({ access, query }) => shownPage(webhooks.list(access.confine(query)), show),

    getWebhook: ({ access, params }) => show(access.webhook(params.id)),

    async updateWebhook({ access, params, body }) {
      const stored = access.webhook(params.id);
      access.tenantFor(body.tenant);
      for (const field of ['id', 'tenant'] as const) {
        if ((body[field] ?? stored[field]) !== stored[field]) throw badField(field, 'never changes');
      }
      const change = vetSettings(guard, body, stored.tenant, stored);
      tenantLimits.checkSettings(access, change, stored);
      const webhook = await webhooks.change(stored.id, change);
      const masked = Object.entries({ ...maskedSettings(webhook), secret: 'replaced' });
      const detail = Object.fromEntries(masked.filter(([field]) => field in change));
      await audit.record(access.key, act('update', webhook, detail));
      return show(webhook);
    },

    async deleteWebhook({ access, params }) {
      const webhook = access.webhook(params.id);
      await webhooks.delete(webhook.id);
      await audit.record(access.key, act('delete', webhook, maskedSettings(webhook)));
      return undefined;
    },

    getWebhookSecret({ access, params }) {
      const webhook = access.webhook(params.id);
      return { secret: webhook.secret, overlapUntil: overlapUntil(webhook) };
    },

    async rotateSecret({ access, params, body: { overlapSeconds, secret: given } }) {
      const webhook = access.webhook(params.id);
      const secret = await webhooks.rotate(webhook.id, {
        overlapMs: Math.round(overlapSeconds * SECOND),
        secret: given,
      });
      await audit.record(access.key, act('rotate-secret', webhook, { overlapSeconds }));
      return { secret, overlapUntil: overlapUntil(registry.webhook(webhook.id) ?? webhook) };
    },
  } satisfies SomeHandlers;
}
