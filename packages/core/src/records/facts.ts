import type { ReceivedResponse } from '../ports/sender.ts';
import type { AttemptCode, Code, DeliveryStatus } from './codes.ts';
import type { DeliveryRef } from './delivery.ts';

/**
 * What history is made of: the entries of the attempts topic. They arrive at least once and in any order.
 *
 * A delivery is `pending` from its event's fact until it has a fact of its own. Then it is `delivered` if any fact says
 * so, and otherwise as its latest fact says, where `retrying` loses a tie. Its `createdAt` is the earliest seen.
 */
export type Fact = EventFact | DeliveryFact | AuditFact;

/** Where in the log a record was read. */
export interface Origin {
  topic: string;
  partition: number;
  offset: number;
}

export interface EventFact {
  kind: 'event';
  /** `eventKeyOf(body)`; for an invalid record, a hash of its origin. */
  key: string;
  /** An invalid record has as much of these three as could be read, an id derived from its origin, or else ''. */
  id: string;
  tenant: string;
  event: string;
  createdAt: number;
  /** Any bytes at all when the record is invalid. */
  body: Buffer;
  /** One pending delivery for each; none when the event is unmatched or invalid. A long list comes in several facts. */
  webhookIds: string[];
  invalid?: { reason: string; origin: Origin };
}

export interface Attempt {
  id: string;
  /** Within its run of the schedule, from 1. */
  number: number;
  at: number;
  durationMs: number;
  code?: AttemptCode;
  reason?: string;
  /** The URL as it was sent, and the headers beyond `plainHeaders`, with secrets masked. */
  url: string;
  headers: Record<string, string>;
  /** Set when only the event's `data` was sent. */
  dataOnly?: true;
  response?: ReceivedResponse;
}

/** A delivery's status changed, through an attempt or without one. */
export interface DeliveryFact extends DeliveryRef {
  kind: 'delivery';
  at: number;
  status: Exclude<DeliveryStatus, 'pending'>;
  /** The dead letter's code when `undelivered`, else that of the failed attempt. */
  code?: Code;
  /** Why it is `undelivered` or `cancelled`. */
  reason?: string;
  nextAttemptAt?: number;
  replayId?: string;
  attempt?: Attempt;
}

export interface AuditFact {
  kind: 'audit';
  id: string;
  at: number;
  /** The key that asked. */
  keyId: string;
  /** Such as `webhook.create`. */
  action: string;
  /** The id of what it made or changed. */
  subject: string;
  /** '' when it concerns no single tenant. */
  tenant: string;
  /** JSON text without secrets. */
  detail: string;
}
