import type { ParsedQuery, Routes } from '@hookline/wire';
import type { Context, SomeHandlers } from '../http/call.ts';
import { badField } from '../http/problem.ts';
import { shownPage } from '../http/shown.ts';
import { shownAttempt, shownDelivery } from './shown-delivery.ts';

/** Each attempt repeats the body. Past this, the earliest attempts go without it, and the delivery's `body` has it. */
const MOST_REPEATED_BYTES = 64 * 1024 * 1024;

export function deliveryHandlers({ history, registry }: Context) {
  async function list({ limit, cursor, ...filter }: ParsedQuery<Routes['listDeliveries']>) {
    return shownPage(await history.deliveries(filter, { limit, cursor }), (row) => shownDelivery(registry, row));
  }

  return {
    listDeliveries: ({ access, query }) => list(access.confine(query)),

    listWebhookDeliveries({ access, params: { id }, query }) {
      access.webhookTenant(id);
      if ((query.webhook ?? id) !== id) throw badField('webhook', 'is not the webhook in the path');
      return list(access.confine({ ...query, webhook: id }));
    },

    async getDelivery({ access, params: { id } }) {
      const delivery = access.found('delivery', id, await history.delivery(id));
      const { body, attempts } = delivery;
      const firstWithBody = attempts.length - MOST_REPEATED_BYTES / (body?.length ?? 1);
      return {
        ...shownDelivery(registry, delivery),
        body: body?.toString() ?? null,
        attempts: attempts.map((attempt, index) =>
          shownAttempt(attempt, delivery.eventId, index < firstWithBody ? null : body),
        ),
      };
    },
  } satisfies SomeHandlers;
}
