import {
  type DeliveryFact,
  type DeliveryRef,
  deliveryIdOf,
  type EventFact,
  eventKeyOf,
  newId,
  webhookTagOf,
} from '@hookline/core';

/** Facts as the router and the dispatcher write them, for tests. */
export function eventFact(fields: Partial<EventFact> & { id: string; data?: unknown }): EventFact {
  const { id, tenant = 'acme', event = 'sms.sent', data = {}, ...rest } = fields;
  const body = fields.body ?? Buffer.from(JSON.stringify({ id, tenant, event, data }));
  return {
    kind: 'event',
    key: eventKeyOf(body),
    id,
    tenant,
    event,
    createdAt: Date.now() - 60_000,
    body,
    webhookIds: ['wh_a'],
    ...rest,
  };
}

export function deliveryOf(
  { key, id, tenant, event, createdAt, webhookIds }: EventFact,
  webhookId = webhookIds[0] ?? '',
): DeliveryRef {
  return { id: deliveryIdOf(key, webhookTagOf(webhookId)), webhookId, tenant, eventId: id, event, createdAt };
}

/** An attempt that ends `afterMs` after the event was published, and takes 5 ms. */
export function attemptFact(
  delivery: DeliveryRef,
  status: DeliveryFact['status'],
  afterMs: number,
  more: Partial<DeliveryFact> = {},
): DeliveryFact {
  const at = delivery.createdAt + afterMs;
  const failure =
    status === 'delivered' ? undefined : ({ code: 'WEBHOOK_REJECTED', reason: 'the receiver answered 503' } as const);
  return {
    ...delivery,
    kind: 'delivery',
    at,
    status,
    code: status === 'undelivered' ? 'WEBHOOK_EXHAUSTED' : failure?.code,
    nextAttemptAt: status === 'retrying' ? at + 30_000 : undefined,
    attempt: {
      id: newId('att', at),
      number: 1,
      at: at - 5,
      durationMs: 5,
      url: 'https://receiver.test/hook',
      headers: { 'webhook-id': delivery.eventId },
      response: { status: failure ? 503 : 200, headers: { server: 'test' }, body: failure ? 'busy' : 'ok' },
      ...failure,
    },
    ...more,
  };
}
