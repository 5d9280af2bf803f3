import { type Config, cancellationOf, type Delivery, inScope, type Webhook } from '@hookline/core';

/** What the configuration says of a delivery now. A parked record cannot be recalled, so rules are applied here. */
export type Verdict =
  | { kind: 'send'; webhook: Webhook }
  | { kind: 'cancel'; reason: string }
  /** `drop` leaves no trace in history. `unknown` is a webhook that may be newer than our view of the configuration. */
  | { kind: 'drop' | 'hold' | 'disabled' | 'unknown' };

/** `known` says that this process has seen the delivery's webhook, or has had the time to. */
export function verdictOn(config: Config, delivery: Delivery, known = delivery.hop > 0): Verdict {
  const rule = cancellationOf(config.cancellations(delivery.tenant, delivery.eventId), delivery);
  if (rule?.erases) return { kind: 'drop' };
  if (rule) return { kind: 'cancel', reason: `cancelled by ${rule.id}` };
  const { replay } = delivery;
  if (replay && delivery.attempt === 1 && config.isReplayCancelled(replay.id)) return { kind: 'drop' };
  const webhook = config.webhook(delivery.webhookId);
  if (webhook === undefined) {
    return known ? { kind: 'cancel', reason: 'the webhook was deleted' } : { kind: 'unknown' };
  }
  for (const hold of config.holds()) if (inScope(hold.scope, delivery)) return { kind: 'hold' };
  return webhook.enabled ? { kind: 'send', webhook } : { kind: 'disabled' };
}

/** A forced replay is sent each time it is asked for, whatever became of the delivery. */
export const isInsistent = ({ replay, attempt }: Delivery): boolean => replay?.force === true && attempt === 1;

/** Whether a success at that time makes this copy needless: it came after the copy's run began. */
export const isOvertaken = (delivery: Delivery, deliveredAt: number | undefined): boolean =>
  deliveredAt !== undefined && deliveredAt >= (delivery.replay?.at ?? 0) && !isInsistent(delivery);
