import { Delivery, DeliveryDetail, DeliveryExportQuery, DeliveryQuery } from '../deliveries.ts';
import { pageOf } from '../fields.ts';
import { DeadLetter, DeadLetterQuery } from '../ranges.ts';
import { NDJSON, READERS, type Route } from '../route.ts';

export const deliveryRoutes = {
  listDeliveries: {
    method: 'GET',
    path: '/api/v1/deliveries',
    summary: 'List deliveries',
    scopes: READERS,
    query: DeliveryQuery,
    answers: { 200: pageOf(Delivery) },
  },
  listWebhookDeliveries: {
    method: 'GET',
    path: '/api/v1/webhooks/{id}/deliveries',
    summary: "List one webhook's deliveries",
    scopes: READERS,
    query: DeliveryQuery,
    answers: { 200: pageOf(Delivery) },
  },
  exportDeliveries: {
    method: 'GET',
    path: '/api/v1/deliveries/export',
    summary: 'Stream every delivery that matches',
    scopes: READERS,
    query: DeliveryExportQuery,
    streams: [NDJSON, 'text/csv'],
    answers: { 200: Delivery },
  },
  getDelivery: {
    method: 'GET',
    path: '/api/v1/deliveries/{id}',
    summary: 'Read a delivery with its attempts',
    scopes: READERS,
    answers: { 200: DeliveryDetail },
  },
  listDeadLetters: {
    method: 'GET',
    path: '/api/v1/dlq',
    summary: 'List a range of the dead-letter topic',
    scopes: READERS,
    query: DeadLetterQuery,
    answers: { 200: pageOf(DeadLetter) },
  },
} as const satisfies Record<string, Route>;
