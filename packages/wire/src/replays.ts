import { z } from 'zod';
import { DeliveryFilter, DeliveryStatus } from './deliveries.ts';
import { DryRun } from './fields.ts';
import { TopicRange } from './ranges.ts';
import { Instant, Time } from './time.ts';
import { RateLimit } from './webhooks.ts';

const options = { dryRun: DryRun, rateLimit: RateLimit.nullish().describe('Deliveries a second.') };

export const NewReplay = z
  .strictObject({
    filter: DeliveryFilter.optional().describe("The delivery list's filters; `status` defaults to `undelivered`."),
    dlq: TopicRange.optional().describe('A range of the dead-letter topic; `filter` narrows it.'),
    ids: z.array(z.string().max(64)).min(1).max(1000).optional().describe('These deliveries, whatever their status.'),
    ...options,
  })
  .refine(({ filter, dlq, ids }) => filter || dlq || ids, {
    path: ['filter'],
    message: 'is required, unless "dlq" or "ids" is given',
  })
  .refine(({ filter, dlq, ids }) => !(ids && (filter || dlq)), {
    path: ['ids'],
    message: 'cannot be combined with "filter" or "dlq"',
  });
export type NewReplay = z.input<typeof NewReplay>;

export const Recovery = z.strictObject({ since: Instant, ...options });

export const Replay = z
  .object({
    id: z.string(),
    state: z.enum(['running', 'done', 'cancelled', 'failed']),
    tenant: z.string().nullable(),
    filter: z.record(z.string(), z.union([z.string(), z.array(z.string())])).nullable(),
    dlq: z.record(z.string(), z.union([z.string(), z.number()])).nullable(),
    ids: z.array(z.string()).nullable(),
    rateLimit: z.number().nullable(),
    total: z.number(),
    replayed: z.number().describe('Handed to the dispatcher so far.'),
    skipped: z.number().describe('Delivered since.'),
    excluded: z.number().describe('Cancelled or erased, or its webhook was deleted.'),
    expired: z.number().describe('Could not be sent, since retention has removed the record or the body.'),
    outcomes: z
      .record(DeliveryStatus, z.number())
      .nullable()
      .describe('How those it sent have fared; null while history is down.'),
    error: z.string().nullable().describe('Why it failed, or what it is waiting for.'),
    createdAt: Time,
    finishedAt: Time.nullable(),
  })
  .meta({ id: 'Replay' });
export type Replay = z.infer<typeof Replay>;

export const DryRunResult = z
  .object({
    dryRun: z.literal(true),
    total: z.number(),
    expired: z.number().optional().describe('How many retention has removed, or left without a body.'),
  })
  .meta({ id: 'DryRunResult' });
export type DryRunResult = z.infer<typeof DryRunResult>;
