import { ATTEMPT_CODES, CODES, DELIVERY_STATUSES } from '@hookline/core';
import { z } from 'zod';
import { EventId, Name, oneOrSeveral, Pattern, paging } from './fields.ts';
import { inOrder, Time, window } from './time.ts';

export const DeliveryStatus = z.enum(DELIVERY_STATUSES);
export type DeliveryStatus = z.infer<typeof DeliveryStatus>;
export type Code = (typeof CODES)[number];

/** What holds and cancellations can tell of a delivery without history. */
export const scopeFilters = {
  tenant: Name.optional(),
  webhook: Name.optional().describe("A webhook's id."),
  event: Pattern.optional().describe('A type, or a prefix such as `sms.*`.'),
  eventId: EventId.optional(),
  ...window,
};

const filters = {
  ...scopeFilters,
  status: oneOrSeveral(DELIVERY_STATUSES).optional(),
  code: z.string().toUpperCase().pipe(z.enum(CODES)).optional().describe('Matches `code` or `lastAttemptCode`.'),
};

export const DeliveryFilter = z.strictObject(filters).check(inOrder);
export type DeliveryFilter = z.input<typeof DeliveryFilter>;

export const DeliveryQuery = z.strictObject({ ...filters, ...paging }).check(inOrder);

export const DeliveryExportQuery = z
  .strictObject({ ...filters, format: z.enum(['csv', 'ndjson']).default('ndjson') })
  .check(inOrder);

export const Delivery = z
  .object({
    id: z.string(),
    tenant: z.string(),
    webhookId: z.string(),
    webhookUrl: z.string().nullable().describe('As it is now, masked; null once the webhook is deleted.'),
    eventId: z.string(),
    event: z.string(),
    status: DeliveryStatus,
    code: z.enum(CODES).nullable(),
    reason: z.string().nullable(),
    lastAttemptCode: z.enum(ATTEMPT_CODES).nullable(),
    lastResponseStatus: z.number().nullable(),
    attemptCount: z.number().describe('Those of replays too.'),
    createdAt: Time,
    lastAttemptAt: Time.nullable(),
    nextAttemptAt: Time.nullable(),
    deliveredAt: Time.nullable(),
  })
  .meta({ id: 'Delivery' });
export type Delivery = z.infer<typeof Delivery>;

const Headers = z.record(z.string(), z.string());

export const Attempt = z
  .object({
    id: z.string(),
    number: z.number().describe('Within its run of the schedule, from 1.'),
    at: Time,
    durationMs: z.number(),
    code: z.enum(ATTEMPT_CODES).nullable().describe('Null when it succeeded.'),
    reason: z.string().nullable(),
    replayId: z.string().nullable(),
    request: z.object({
      url: z.string(),
      headers: Headers,
      body: z.string().nullable().describe('The bytes that were sent; null once they have expired.'),
    }),
    response: z.object({ status: z.number(), headers: Headers, body: z.string() }).nullable(),
  })
  .meta({ id: 'Attempt' });
export type Attempt = z.infer<typeof Attempt>;

export const DeliveryDetail = Delivery.extend({
  body: z.string().nullable().describe("The event's bytes; null once they have expired."),
  attempts: z.array(Attempt).describe('Oldest first.'),
}).meta({ id: 'DeliveryDetail' });
export type DeliveryDetail = z.infer<typeof DeliveryDetail>;
