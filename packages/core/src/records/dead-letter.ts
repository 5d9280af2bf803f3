import { NewerRecordError, RECORD_VERSION } from './bundle.ts';
import type { AttemptCode, DeadLetterCode } from './codes.ts';
import type { DeliveryRef } from './delivery.ts';
import { headerText, type RecordHeaders } from './headers.ts';

/** One record of the DLQ. Its value is the event, so that any Kafka tool can copy it back to the events topic. */
export interface DeadLetter extends DeliveryRef {
  body: Buffer;
  code: DeadLetterCode;
  reason: string;
  lastAttemptCode?: AttemptCode;
  /** Attempts made in the run that ended here. */
  attempts: number;
  replayId?: string;
}

export function encodeDeadLetter(letter: DeadLetter): { key: string; value: Buffer; headers: Record<string, string> } {
  return {
    key: letter.webhookId,
    value: letter.body,
    headers: {
      'hookline-version': String(RECORD_VERSION),
      'hookline-delivery-id': letter.id,
      'hookline-webhook-id': letter.webhookId,
      'hookline-tenant': letter.tenant,
      'hookline-event-id': letter.eventId,
      'hookline-event': letter.event,
      'hookline-created-at': new Date(letter.createdAt).toISOString(),
      'hookline-code': letter.code,
      'hookline-reason': letter.reason,
      'hookline-attempts': String(letter.attempts),
      ...(letter.lastAttemptCode && { 'hookline-last-attempt-code': letter.lastAttemptCode }),
      ...(letter.replayId && { 'hookline-replay-id': letter.replayId }),
    },
  };
}

/** `undefined` for a record that Hookline did not write. Throws `NewerRecordError`. */
export function decodeDeadLetter(record: { value: Buffer | null; headers: RecordHeaders }): DeadLetter | undefined {
  const text = (name: string) => headerText(record.headers, `hookline-${name}`) ?? '';
  if (Number(text('version')) > RECORD_VERSION) throw new NewerRecordError(Number(text('version')));
  if (record.value === null || !text('delivery-id') || !text('webhook-id')) return undefined;
  return {
    id: text('delivery-id'),
    webhookId: text('webhook-id'),
    tenant: text('tenant'),
    eventId: text('event-id'),
    event: text('event'),
    createdAt: Date.parse(text('created-at')),
    body: record.value,
    code: text('code') as DeadLetterCode,
    reason: text('reason'),
    lastAttemptCode: (text('last-attempt-code') || undefined) as AttemptCode | undefined,
    attempts: Number(text('attempts')),
    replayId: text('replay-id') || undefined,
  };
}
