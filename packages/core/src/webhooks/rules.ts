import type { Delivery, DeliveryRef } from '../records/delivery.ts';
import { matchesPattern } from './patterns.ts';

/** Each field that is present narrows the scope; an empty one covers everything. */
export interface Scope {
  tenant?: string;
  webhook?: string;
  /** A type or a pattern. */
  event?: string;
  eventId?: string;
  /** On `createdAt`: inclusive and exclusive. */
  from?: number;
  to?: number;
}

export interface Hold {
  id: string;
  scope: Scope;
  createdAt: number;
}

/** Covers the events published up to its `createdAt`. */
export interface Cancellation {
  id: string;
  scope: Scope;
  createdAt: number;
  /** An erasure: no replay overrides it, and nothing more of the delivery reaches history. */
  erases: boolean;
}

/** The statuses that a cancellation turns into `cancelled`. */
export const CANCELLABLE = ['pending', 'retrying', 'undelivered', 'gone'] as const;

export function inScope(scope: Scope, delivery: DeliveryRef): boolean {
  return (
    (scope.tenant === undefined || scope.tenant === delivery.tenant) &&
    (scope.webhook === undefined || scope.webhook === delivery.webhookId) &&
    (scope.event === undefined || matchesPattern(scope.event, delivery.event)) &&
    (scope.eventId === undefined || scope.eventId === delivery.eventId) &&
    (scope.from === undefined || delivery.createdAt >= scope.from) &&
    (scope.to === undefined || delivery.createdAt < scope.to)
  );
}

/** The rule that stops this delivery, an erasure before any other. A forced replay overrides earlier cancellations. */
export function cancellationOf(
  rules: readonly Cancellation[],
  delivery: DeliveryRef & Pick<Delivery, 'replay'>,
): Cancellation | undefined {
  let found: Cancellation | undefined;
  for (const rule of rules) {
    if (delivery.createdAt > rule.createdAt || !inScope(rule.scope, delivery)) continue;
    if (rule.erases) return rule;
    if (!(delivery.replay?.force && delivery.replay.at >= rule.createdAt)) found = rule;
  }
  return found;
}
