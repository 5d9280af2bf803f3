import {
  type AuditFact,
  type DeliveryFact,
  type DeliveryRef,
  deliveryIdOf,
  type EventFact,
  type Fact,
  webhookTagOf,
} from '@hookline/core';
import { CODE_NUMBERS, STATUS_NUMBERS } from '../schema/tables.ts';
import { FirstSeen } from './first-seen.ts';
import { RowBinary } from './row-binary.ts';

const SIGHTING_COLUMNS = 'event_sightings (created_at, key, id)';
const EVENT_COLUMNS = `event_log (created_at, key, published_at, id, tenant, event, state, invalid_reason, origin_topic,
  origin_partition, origin_offset, bytes, body)`;
const DELIVERY_COLUMNS = `delivery_log (created_at, key, tag, tenant, webhook_id, event_id, event, at, status, code, reason,
  next_attempt_at, replay_id, attempt_id, attempt_number, attempt_at, duration_ms, attempt_code, attempt_reason,
  response_status, url, data_only, exchange)`;
const AUDIT_COLUMNS = 'audit_log (at, id, key_id, action, subject, tenant, detail)';

const KEY = { start: 'dlv_'.length, bytes: 12 };
const TAG = { start: KEY.start + 2 * KEY.bytes, bytes: 6 };
const REMEMBERED_TAGS = 100_000;
const NO_ATTEMPT = { id: '', number: 0, at: 0, durationMs: 0, url: '', headers: {} };

type Change = Pick<DeliveryFact, 'at' | 'code' | 'reason' | 'nextAttemptAt' | 'replayId' | 'attempt'> & {
  status: keyof typeof STATUS_NUMBERS;
};

/** Turns a batch of facts into the rows of each table. */
export class FactRows {
  private readonly sightings = new RowBinary();
  private readonly events = new RowBinary();
  private readonly deliveries = new RowBinary();
  private readonly audit = new RowBinary();
  private readonly tags = new Map<string, string>();
  private firstSeen = new FirstSeen();

  /**
   * The inserts, valid until the next call. They are in an order in which whatever can be listed can also be opened.
   * A kind of fact that this release does not know is passed over.
   */
  of(facts: readonly Fact[]): [into: string, rows: Buffer][] {
    const tables = new Map([
      [SIGHTING_COLUMNS, this.sightings],
      [EVENT_COLUMNS, this.events],
      [DELIVERY_COLUMNS, this.deliveries],
      [AUDIT_COLUMNS, this.audit],
    ]);
    for (const rows of tables.values()) rows.clear();
    this.firstSeen.age();

    const sighted = new Map<string, number>();
    const sight = (key: string, id: string, at: number) => {
      if (sighted.get(key) === at) return;
      sighted.set(key, at);
      this.sightings.int64(at).hex(key, 0, KEY.bytes).text(id);
    };
    const changed = new Map<string, number>();
    for (const fact of facts) {
      if (fact.kind === 'audit') this.addAudit(fact);
      if (fact.kind !== 'delivery') continue;
      const createdAt = this.firstSeen.earliest(fact.id, fact.createdAt);
      changed.set(fact.id, createdAt);
      sight(fact.id.slice(KEY.start, TAG.start), fact.eventId, createdAt);
      this.addDelivery(fact, createdAt, fact);
    }
    for (const fact of facts) {
      if (fact.kind !== 'event') continue;
      const { key, tenant, event, id: eventId } = fact;
      const firstAt = this.firstSeen.earliest(key, fact.createdAt);
      sight(key, eventId, firstAt);
      this.addEvent(fact, firstAt);
      for (const webhookId of fact.webhookIds) {
        const id = deliveryIdOf(key, this.tagOf(webhookId));
        // Most deliveries are attempted within the batch that routes them, and need no row for being pending.
        if (changed.get(id) === fact.createdAt) continue;
        const createdAt = this.firstSeen.earliest(id, fact.createdAt);
        sight(key, eventId, createdAt);
        this.addDelivery({ id, tenant, webhookId, eventId, event }, createdAt, { at: createdAt, status: 'pending' });
      }
    }
    return [...tables].flatMap(([into, rows]) =>
      rows.bytes().length > 0 ? [[into, rows.bytes()] as [string, Buffer]] : [],
    );
  }

  /** After an erasure, an event that is published again is new. */
  forget(): void {
    this.firstSeen = new FirstSeen();
  }

  private addEvent({ key, id, tenant, event, createdAt, webhookIds, invalid, body }: EventFact, firstAt: number): void {
    this.events.int64(firstAt).hex(key, 0, KEY.bytes).int64(createdAt).text(id).text(tenant).text(event);
    this.events.uint8(invalid ? 0 : webhookIds.length === 0 ? 1 : 2).text(invalid?.reason ?? '');
    this.events
      .text(invalid?.origin.topic ?? '')
      .uint32(invalid?.origin.partition ?? 0)
      .int64(invalid?.origin.offset ?? 0);
    this.events.uint32(body.length).blob(body);
  }

  private addDelivery(delivery: Omit<DeliveryRef, 'createdAt'>, createdAt: number, change: Change): void {
    const rows = this.deliveries;
    const attempt: NonNullable<Change['attempt']> = change.attempt ?? NO_ATTEMPT;
    const { response } = attempt;
    rows.int64(createdAt).hex(delivery.id, KEY.start, KEY.bytes).hex(delivery.id, TAG.start, TAG.bytes);
    rows.text(delivery.tenant).text(delivery.webhookId).text(delivery.eventId).text(delivery.event);
    rows
      .int64(change.at)
      .uint8(STATUS_NUMBERS[change.status])
      .uint8(CODE_NUMBERS[change.code ?? '']);
    rows
      .text(change.reason ?? '')
      .int64(change.nextAttemptAt ?? 0)
      .text(change.replayId ?? '');
    rows.text(attempt.id).uint16(attempt.number).int64(attempt.at).uint32(attempt.durationMs);
    rows
      .uint8(CODE_NUMBERS[attempt.code ?? ''])
      .text(attempt.reason ?? '')
      .uint16(response?.status ?? 0);
    rows.text(attempt.url).uint8(attempt.dataOnly ? 1 : 0);
    rows.text(change.attempt ? JSON.stringify([attempt.headers, response?.headers ?? {}, response?.body ?? '']) : '');
  }

  private addAudit({ at, id, keyId, action, subject, tenant, detail }: AuditFact): void {
    this.audit.int64(at).text(id).text(keyId).text(action).text(subject).text(tenant).text(detail);
  }

  private tagOf(webhookId: string): string {
    let tag = this.tags.get(webhookId);
    if (tag === undefined) {
      if (this.tags.size >= REMEMBERED_TAGS) this.tags.clear();
      tag = webhookTagOf(webhookId);
      this.tags.set(webhookId, tag);
    }
    return tag;
  }
}
