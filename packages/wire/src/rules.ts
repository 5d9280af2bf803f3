import { z } from 'zod';
import { scopeFilters } from './deliveries.ts';
import { DryRun, EventId, Name } from './fields.ts';
import { inOrder, Time } from './time.ts';

const { tenant, webhook, event } = scopeFilters;

export const NewHold = z.strictObject({ tenant, webhook, event });
export type NewHold = z.input<typeof NewHold>;

export const Hold = z
  .object({
    id: z.string(),
    tenant: z.string().nullable(),
    webhook: z.string().nullable(),
    event: z.string().nullable(),
    createdAt: Time,
  })
  .meta({ id: 'Hold' });
export type Hold = z.infer<typeof Hold>;

export const NewCancellation = z.strictObject({
  filter: z.strictObject(scopeFilters).check(inOrder).describe('An empty one covers everything published so far.'),
  dryRun: DryRun,
});
export type NewCancellation = z.input<typeof NewCancellation>;

const state = z
  .enum(['running', 'done'])
  .describe('It stops deliveries at once, and is `done` when history shows it too.');

export const Cancellation = z
  .object({
    id: z.string(),
    state,
    filter: z.record(z.string(), z.string()),
    cancelled: z.number().describe('Deliveries that it has marked as `cancelled` so far.'),
    createdAt: Time,
  })
  .meta({ id: 'Cancellation' });
export type Cancellation = z.infer<typeof Cancellation>;

export const NewErasure = z
  .strictObject({
    tenant: Name.optional(),
    eventIds: z
      .array(EventId)
      .min(1)
      .max(1000)
      .optional()
      .describe("When left out, all of the tenant's events so far."),
    dryRun: DryRun.describe('Only count the deliveries, and change nothing.'),
  })
  .refine(({ tenant, eventIds }) => tenant || eventIds, {
    path: ['tenant'],
    message: 'is required, unless "eventIds" is given',
  });
export type NewErasure = z.input<typeof NewErasure>;

export const Erasure = z
  .object({
    id: z.string(),
    state,
    tenant: z.string().nullable(),
    eventIds: z.array(z.string()).nullable(),
    createdAt: Time,
  })
  .meta({ id: 'Erasure' });
export type Erasure = z.infer<typeof Erasure>;
