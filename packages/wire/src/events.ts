import { z } from 'zod';
import { Delivery } from './deliveries.ts';
import { Name, Pattern, paging } from './fields.ts';
import { inOrder, Time, window } from './time.ts';

/** For the documentation alone: published bytes are checked by `parseEvent` and never rewritten. */
export const NewEvent = z.looseObject({
  id: z.union([z.string(), z.int()]).optional().describe('Up to 255 visible ASCII characters. Made when left out.'),
  event: z.string().describe('The type: up to 255 characters.'),
  tenant: z.string().optional().describe('`default` when left out.'),
  data: z.unknown().describe('Any JSON value.'),
});

export const Published = z.object({
  id: z.string().optional().describe('For one event.'),
  ids: z.array(z.string()).optional().describe('For NDJSON, in the order of the lines.'),
});
export type Published = z.infer<typeof Published>;

export const EventState = z.enum(['routed', 'unmatched', 'invalid']);
export type EventState = z.infer<typeof EventState>;

export const EventQuery = z
  .strictObject({
    tenant: Name.optional(),
    event: Pattern.optional().describe('A type, or a prefix such as `sms.*`.'),
    state: EventState.optional(),
    q: z.string().max(1000).optional().describe('Text in the payload.'),
    ...window,
    ...paging,
  })
  .check(inOrder);

export const Origin = z.object({ topic: z.string(), partition: z.number(), offset: z.number() });

export const Event = z
  .object({
    id: z.string(),
    key: z.string().describe("Names these bytes; the ids of the event's deliveries start with `dlv_` and this."),
    tenant: z.string(),
    event: z.string(),
    state: EventState,
    reason: z.string().nullable().describe('Why it is unmatched or invalid.'),
    origin: Origin.nullable().describe('Where an invalid record was read.'),
    bytes: z.number(),
    deliveryCount: z.number(),
    createdAt: Time,
  })
  .meta({ id: 'Event' });
export type Event = z.infer<typeof Event>;

const EventWithBody = Event.extend({
  body: z.string().nullable().describe("The producer's bytes; null once they have expired."),
});

export const EventDetail = EventWithBody.extend({
  idReused: z.boolean().describe('The tenant published other bytes under this id too.'),
  others: z.array(EventWithBody).describe('Earlier events with this id, newest first.'),
  deliveries: z.array(Delivery).describe('Of this event and of the others.'),
}).meta({ id: 'EventDetail' });
export type EventDetail = z.infer<typeof EventDetail>;
