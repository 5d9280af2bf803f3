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

export const Cancellation = z.object({
  id: z.string(),
  filter: z.record(z.string(), z.string()),
  total: z.number().nullable().describe('Deliveries not yet delivered that match; null while history is down.'),
  createdAt: Time,
});
export type Cancellation = z.infer<typeof Cancellation>;

export const NewErasure = z.strictObject({
  tenant: Name,
  eventIds: z.array(EventId).min(1).max(1000).optional().describe("When left out, all of the tenant's events so far."),
  dryRun: DryRun,
});
export type NewErasure = z.input<typeof NewErasure>;

export const Erasure = z.object({
  id: z.string(),
  tenant: z.string(),
  eventIds: z.array(z.string()).nullable(),
  createdAt: Time,
});
export type Erasure = z.infer<typeof Erasure>;
