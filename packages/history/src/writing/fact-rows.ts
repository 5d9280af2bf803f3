import {
  type AuditFact,
  type DeliveryFact,
  type DeliveryRef,
  type EventFact,
  type Fact,
  webhookTagOf,
} from '@hookline/core';
import { CODE_NUMBERS, STATUS_NUMBERS } from '../schema/tables.ts';
import { Recent } from './recent.ts';
import { RowBinary } from './row-binary.ts';

const SIGHTING_COLUMNS = 'event_sightings (created_at, key, id)';
const EVENT_COLUMNS = `event_log (created_at, key, published_at, id, tenant, event, state, invalid_reason, origin_topic,
  origin_partition, origin_offset, bytes, body)`;
const DELIVERY_COLUMNS = `delivery_log (created_at, key, tag, tenant, webhook_id, event_id, event, at, status, code, reason,
  next_attempt_at, replay_id, attempt_id, attempt_number, attempt_at, duration_ms, attempt_code, attempt_reason,
  response_status, url, data_only, exchange)`;
const AUDIT_COLUMNS = 'audit_log (at, id, key_id, action, subject, tenant, detail)';

const KEY_BYTES = 12;
const NAME_BYTES = KEY_BYTES + 6;
const REMEMBERED_TAGS = 100_000;
const NO_ATTEMPT = { id: '', number: 0, at: 0, durationMs: 0, url: '', headers: {} };

type Change = Pick<DeliveryFact, 'at' | 'code' | 'reason' | 'nextAttemptAt' | 'replayId' | 'attempt'> & {
  status: keyof typeof STATUS_NUMBERS;
};

/**
 * Turns facts into the rows of each table. Most repeats come within seconds, and these it sends straight to their first
 * position, so that they never show twice while they wait for `RepeatFinder`.
 */
export class FactRows {
  private readonly sightings = new RowBinary();
  private readonly events = new RowBinary();
  private readonly deliveries = new RowBinary();
  private readonly audit = new RowBinary();
  /** In an order in which whatever can be listed can also be opened. */
  private readonly tables = new Map([
    [SIGHTING_COLUMNS, this.sightings],
    [EVENT_COLUMNS, this.events],
    [DELIVERY_COLUMNS, this.deliveries],
    [AUDIT_COLUMNS, this.audit],
  ]);

  /** The key and the tag in hand, as bytes and as words. */
  private readonly name = new Uint8Array(20);
  private readonly eventName = new Int32Array(this.name.buffer, 0, 3);
  private readonly deliveryName = new Int32Array(this.name.buffer);
  private readonly tags = new Map<string, string>();

  /** An event that is marked with the era is in the index, and a delivery that is marked with it has a row. */
  private era = 1;
  private readonly recentEvents = new Recent();
  private readonly recentDeliveries = new Recent();

  /** The inserts, valid until the next call. A kind of fact that this release does not know is passed over. */
  of(facts: Iterable<Fact>): [into: string, rows: Buffer][] {
    for (const rows of this.tables.values()) rows.clear();
    const routed: EventFact[] = [];
    for (const fact of facts) {
      if (fact.kind === 'audit') this.addAudit(fact);
      else if (fact.kind === 'event') routed.push(fact);
      else if (fact.kind === 'delivery') {
        this.readHex(fact.id, 'dlv_'.length, 0, NAME_BYTES);
        const createdAt = this.recentDeliveries.earliest(this.deliveryName, fact.createdAt);
        this.recentDeliveries.mark(this.era);
        this.addDelivery(fact, createdAt, fact);
      }
    }
    // Last, since most deliveries are attempted within the batch that routes them, and need no row for being pending.
    for (const fact of routed) {
      this.readHex(fact.key, 0, 0, KEY_BYTES);
      this.addEvent(fact, this.recentEvents.earliest(this.eventName, fact.createdAt));
      for (const webhookId of fact.webhookIds) {
        this.readHex(this.tagOf(webhookId), 0, KEY_BYTES, NAME_BYTES);
        const at = this.recentDeliveries.earliest(this.deliveryName, fact.createdAt);
        if (!this.recentDeliveries.mark(this.era)) continue;
        this.addDelivery({ tenant: fact.tenant, webhookId, eventId: fact.id, event: fact.event }, at, {
          at,
          status: 'pending',
        });
      }
    }
    return [...this.tables]
      .map(([into, rows]): [string, Buffer] => [into, rows.bytes()])
      .filter(([, rows]) => rows.length > 0);
  }

  /** Stops counting on earlier rows: their insert failed, or they may have been moved. */
  distrust(): void {
    this.era++;
  }

  /** After an erasure, an event that is published again is new. */
  forget(): void {
    this.recentEvents.clear();
    this.recentDeliveries.clear();
  }

  /** Sees to it that the index leads to the event in hand at this time. */
  private sight(eventId: string, at: number): void {
    if (this.recentEvents.earliest(this.eventName, at) < at || this.recentEvents.mark(this.era)) {
      this.sightings.int64(at).fixed(this.name, KEY_BYTES).text(eventId);
    }
  }

  private readHex(digits: string, start: number, fromByte: number, toByte: number): void {
    for (let byte = fromByte, at = start; byte < toByte; byte++, at += 2) {
      const high = digits.charCodeAt(at);
      const low = digits.charCodeAt(at + 1);
      this.name[byte] = (((high & 15) + 9 * (high >> 6)) << 4) | ((low & 15) + 9 * (low >> 6));
    }
  }

  private addEvent({ id, tenant, event, createdAt, webhookIds, invalid, body }: EventFact, firstAt: number): void {
    this.sight(id, firstAt);
    this.events.int64(firstAt).fixed(this.name, KEY_BYTES).int64(createdAt).text(id).text(tenant).text(event);
    this.events.uint8(invalid ? 0 : webhookIds.length === 0 ? 1 : 2).text(invalid?.reason ?? '');
    this.events
      .text(invalid?.origin.topic ?? '')
      .uint32(invalid?.origin.partition ?? 0)
      .int64(invalid?.origin.offset ?? 0);
    this.events.uint32(body.length).blob(body);
  }

  private addDelivery(delivery: Omit<DeliveryRef, 'id' | 'createdAt'>, createdAt: number, change: Change): void {
    this.sight(delivery.eventId, createdAt);
    const rows = this.deliveries;
    const attempt: NonNullable<Change['attempt']> = change.attempt ?? NO_ATTEMPT;
    const { response } = attempt;
    rows.int64(createdAt).fixed(this.name, NAME_BYTES);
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
