import { hash } from 'node:crypto';
import type { AttemptCode } from './codes.ts';

/** What names a delivery, wherever it appears. */
export interface DeliveryRef {
  id: string;
  webhookId: string;
  tenant: string;
  eventId: string;
  /** The event's type. */
  event: string;
  /** When the event was published. An event that is published again brings the same id with a later time. */
  createdAt: number;
}

/** One run of the schedule that an operator asked for. */
export interface ReplayRun {
  id: string;
  at: number;
  /** Sends a delivery that was cancelled before `at`, too. */
  force: boolean;
}

/** A delivery on its way. */
export interface Delivery extends DeliveryRef {
  body: Buffer;
  /** The number of its next attempt in this run, from 1. */
  attempt: number;
  /** How often a dispatcher has written it back to the log in this run. */
  hop: number;
  replay?: ReplayRun;
  /** It is not released before this time. */
  dueAt?: number;
  /** In a lane, when the scheduler next looks at it: the same for every entry of a record. */
  wakeAt?: number;
  /** Present while it waits for its webhook or for a hold, not for the schedule. */
  parked?: { since: number; at: number; held: boolean };
  /** Time spent parked while its webhook was failing, in this run. */
  failingWaitMs?: number;
  lastFailure?: { code: AttemptCode; reason: string };
}

const EVENT_KEY_LENGTH = 24;
const WEBHOOK_TAG_LENGTH = 12;

/** Names an event by its bytes, which hold its tenant and id: 24 hex digits. */
export const eventKeyOf = (body: Buffer): string => hash('sha256', body, 'hex').slice(0, EVENT_KEY_LENGTH);

/** Names a webhook inside a delivery's id: 12 hex digits. */
export const webhookTagOf = (webhookId: string): string =>
  hash('sha256', webhookId, 'hex').slice(0, WEBHOOK_TAG_LENGTH);

/** The same however often the event is routed, and enough to find both the event and the webhook by index. */
export const deliveryIdOf = (eventKey: string, webhookTag: string): string => `dlv_${eventKey}${webhookTag}`;

export function parseDeliveryId(id: string): { eventKey: string; webhookTag: string } | undefined {
  if (!/^dlv_[0-9a-f]{36}$/.test(id)) return undefined;
  return { eventKey: id.slice(4, -WEBHOOK_TAG_LENGTH), webhookTag: id.slice(-WEBHOOK_TAG_LENGTH) };
}

export function refOf({ id, webhookId, tenant, eventId, event, createdAt }: DeliveryRef): DeliveryRef {
  return { id, webhookId, tenant, eventId, event, createdAt };
}
