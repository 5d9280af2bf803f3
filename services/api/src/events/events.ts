import type { EventDetail, EventRow } from '@hookline/history';
import type * as wire from '@hookline/wire';
import { shownDelivery } from '../deliveries/shown-delivery.ts';
import type { Context, SomeHandlers } from '../http/call.ts';
import { Problem } from '../http/problem.ts';
import { shownPage, timeText } from '../http/shown.ts';

function shownEvent({ id, key, tenant, event, state, invalid, bytes, deliveryCount, createdAt }: EventRow): wire.Event {
  const unmatched = `no webhook of the tenant "${tenant}" matched the type "${event}" when it was published`;
  const reason = invalid?.reason ?? (state === 'unmatched' ? unmatched : null);
  const origin = invalid?.origin ?? null;
  return { id, key, tenant, event, state, reason, origin, bytes, deliveryCount, createdAt: timeText(createdAt) };
}

const withBody = (event: EventDetail) => ({ ...shownEvent(event), body: event.body?.toString() ?? null });

export function eventHandlers({ history, registry }: Context) {
  return {
    async listEvents({ access, query: { limit, cursor, ...filter } }) {
      return shownPage(await history.events(access.confine(filter), { limit, cursor }), shownEvent);
    },

    async getEvent({ access, params: { id }, query }) {
      const found = await history.event(id, access.confine(query));
      // A record that was mended and published again is what its id stands for.
      const event = found.find(({ state }) => state !== 'invalid') ?? found[0];
      if (event === undefined) {
        const causes = 'it was never published, has not been routed yet, has expired or was erased';
        throw new Problem(404, `history has no event "${id}": ${causes}`);
      }
      const others = found.filter((other) => other !== event);
      return {
        ...withBody(event),
        idReused: others.some(({ tenant, state }) => tenant === event.tenant && state !== 'invalid'),
        others: others.map(withBody),
        deliveries: found.flatMap(({ deliveries }) => deliveries).map((row) => shownDelivery(registry, row)),
      };
    },
  } satisfies SomeHandlers;
}
