import { ATTEMPT_CODES, DEAD_LETTER_CODES } from '@hookline/core';
import { z } from 'zod';
import { Origin } from './events.ts';
import { DryRun, Name, paging, queryInteger } from './fields.ts';
import { inOrder, Time, window } from './time.ts';

/** A stretch of a topic, by the time of writing or by offsets. */
const range = {
  ...window,
  partition: queryInteger(0).optional().describe('Needed with offsets when the topic has several.'),
  fromOffset: queryInteger(0).optional().describe('Inclusive.'),
  toOffset: queryInteger(0).optional().describe('Inclusive too.'),
};

export const TopicRange = z.strictObject(range).check(inOrder);
export type TopicRange = z.input<typeof TopicRange>;

export const DeadLetterQuery = z
  .strictObject({ ...range, tenant: Name.optional(), webhook: Name.optional(), ...paging })
  .check(inOrder);

export const DeadLetter = z
  .object({
    partition: z.number(),
    offset: z.number(),
    deadLetteredAt: Time,
    deliveryId: z.string(),
    webhookId: z.string(),
    tenant: z.string(),
    eventId: z.string(),
    event: z.string(),
    code: z.enum(DEAD_LETTER_CODES),
    lastAttemptCode: z.enum(ATTEMPT_CODES).nullable(),
    reason: z.string(),
    attempts: z.number(),
    createdAt: Time,
  })
  .meta({ id: 'DeadLetter' });
export type DeadLetter = z.infer<typeof DeadLetter>;

const topic = Name.optional().describe('Only records that were read from this topic.');

export const InvalidQuery = z.strictObject({ ...range, topic, ...paging }).check(inOrder);

export const InvalidRecord = z
  .object({
    partition: z.number(),
    offset: z.number(),
    at: Time,
    reason: z.string(),
    origin: Origin,
    truncated: z.boolean().describe('It was cut short to fit the topic, and cannot be published again.'),
    bytes: z.number(),
    preview: z.string().nullable().describe('The first 4 KB of its value, as text; null for a tombstone.'),
  })
  .meta({ id: 'InvalidRecord' });
export type InvalidRecord = z.infer<typeof InvalidRecord>;

export const Republish = z.strictObject({ ...range, topic, dryRun: DryRun }).check(inOrder);

export const Republished = z.object({
  total: z.number(),
  published: z.number().describe('Valid now; in a dry run, how many would be published.'),
  stillInvalid: z.number(),
  reasons: z.array(z.object({ reason: z.string(), count: z.number() })).describe('The commonest, of those left.'),
});
export type Republished = z.infer<typeof Republished>;
