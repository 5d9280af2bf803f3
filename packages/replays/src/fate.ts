import {
  type Cancellation,
  type Config,
  cancellationOf,
  type Delivery,
  type DeliveryRef,
  SECOND,
} from '@hookline/core';
import type { Replay } from '@hookline/registry';
import type { Candidate } from './candidates.ts';

/** The cancellation or erasure that stops a delivery. */
export const ruleOn = (config: Config, delivery: DeliveryRef & Pick<Delivery, 'replay'>): Cancellation | undefined =>
  cancellationOf(config.cancellations(delivery.tenant, delivery.eventId), delivery);

/** The delivery to send, or the count that the candidate adds to instead. */
export type Fate = Delivery | 'skipped' | 'excluded' | 'expired';

export function fateOf(config: Config, replay: Replay, candidate: Candidate): Fate {
  if (candidate.lastSuccessAt != null && !candidate.again) return 'skipped';
  if (config.webhook(candidate.webhookId) === undefined) return 'excluded';
  const stopped = ruleOn(config, candidate);
  // History keeps the first time of an event that was published again. An attempt well after the rule shows a restart.
  const restarted = stopped !== undefined && (candidate.lastAttemptAt ?? 0) > stopped.createdAt + SECOND;
  const named = stopped !== undefined && replay.filter?.status?.includes('cancelled') === true;
  const force = replay.deliveryIds !== undefined || restarted || named;
  const run = { id: replay.id, at: replay.createdAt, force };
  if (stopped && ruleOn(config, { ...candidate, replay: run })) return 'excluded';
  const { id, webhookId, tenant, eventId, event, createdAt, body } = candidate;
  if (body === null) return 'expired';
  return { id, webhookId, tenant, eventId, event, createdAt, body, attempt: 1, hop: 0, replay: run };
}
