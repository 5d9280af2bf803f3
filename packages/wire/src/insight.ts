import { z } from 'zod';
import { DeliveryStatus } from './deliveries.ts';
import { Name, queryInteger } from './fields.ts';
import { Hold } from './rules.ts';
import { inOrder, Time, window } from './time.ts';
import { Webhook } from './webhooks.ts';

export const SqlQuery = z.strictObject({
  query: z.string().min(1).max(100_000).describe('One `SELECT` that reads no table but the public views.'),
});

export const SqlResult = z
  .object({
    columns: z.array(z.object({ name: z.string(), type: z.string() })),
    data: z.array(z.record(z.string(), z.unknown())).describe('An integer that a double cannot hold is a string.'),
    truncated: z.boolean().describe('There were more than 10,000 rows, and these are the first.'),
    elapsedMs: z.number(),
    rowsRead: z.number(),
  })
  .meta({ id: 'SqlResult' });
export type SqlResult = z.infer<typeof SqlResult>;

export const TopicStatus = z
  .object({
    topic: z.string(),
    kind: z.enum(['events', 'deliveries', 'backlog', 'wait', 'retry', 'attempts', 'dlq', 'invalid']),
    waiting: z
      .number()
      .describe(
        'Records not yet finished; in `dlq` and `invalid`, all that are kept. One record may hold many entries.',
      ),
    oldestAt: Time.nullable().describe('When the oldest of them was written.'),
    overdueMs: z.number().describe('How long ago the most overdue of them should have been taken.'),
  })
  .meta({ id: 'TopicStatus' });
export type TopicStatus = z.infer<typeof TopicStatus>;

export const Status = z
  .object({
    topics: z.array(TopicStatus).describe('Empty for a tenant key.'),
    oldestOverdue: z.object({ topic: z.string(), overdueMs: z.number() }).nullable(),
    failingCount: z.number(),
    failing: z.array(Webhook).describe('Up to 100, longest failing first.'),
    holds: z.array(Hold),
    history: z.object({
      available: z.boolean(),
      wholeSince: Time.nullable().describe('Set when this history lacks what happened before that time.'),
    }),
    troubles: z.array(z.string()).describe('What keeps this process from working; empty for a tenant key.'),
  })
  .meta({ id: 'Status' });
export type Status = z.infer<typeof Status>;

const figures = {
  ...window,
  from: window.from.describe('Inclusive; 24 hours before `to` by default.'),
  buckets: queryInteger(1, 500).default(24).describe('About how many steps the window is cut into.'),
};

export const StatsQuery = z
  .strictObject({ tenant: Name.optional(), webhook: Name.optional(), ...figures })
  .check(inOrder);

const Outcomes = z.record(DeliveryStatus, z.number());
export type Outcomes = z.infer<typeof Outcomes>;

const SuccessRate = z.number().nullable().describe('From 0 to 1; null when nothing has been attempted.');

export const Stats = z
  .object({
    from: Time,
    to: Time,
    bucketMs: z.number(),
    series: z
      .array(z.object({ at: Time, outcomes: Outcomes }))
      .describe('Deliveries by the time of their event and their status now; oldest first, without gaps.'),
    totals: Outcomes,
    successRate: SuccessRate,
    waitMs: z
      .object({ p50: z.number(), p95: z.number(), p99: z.number() })
      .nullable()
      .describe('From publishing to the first attempt.'),
  })
  .meta({ id: 'Stats' });
export type Stats = z.infer<typeof Stats>;

export const WebhookStatsQuery = z
  .strictObject({
    ids: z
      .string()
      .transform((text) => text.split(','))
      .pipe(z.array(Name).max(100))
      .describe('Up to 100 webhook ids, with commas between.'),
    ...figures,
  })
  .check(inOrder);

export const WebhookStats = z.object({
  from: Time,
  to: Time,
  bucketMs: z.number(),
  data: z.array(
    z.object({
      webhookId: z.string(),
      delivered: z.array(z.number()).describe('One count a bucket, oldest first.'),
      failed: z.array(z.number()),
      successRate: SuccessRate,
      lastFailure: z.object({ at: Time, code: z.string(), reason: z.string(), deliveryId: z.string() }).nullable(),
    }),
  ),
});
export type WebhookStats = z.infer<typeof WebhookStats>;
