import {
  type Config,
  cancellationOf,
  DAY,
  type Delivery,
  deliveryIdOf,
  type Event,
  type EventFact,
  encodeInvalidRecord,
  eventKeyOf,
  type NotAnEvent,
  type Webhook,
  webhookTagOf,
} from '@hookline/core';
import type { LogRecord, TopicPartition } from '@hookline/log';
import { derivedId } from './record-reader.ts';

/** A record's own time is its `createdAt` unless it is older than this, so that history never files it in the far past. */
const TRUSTED_AGE_MS = 7 * DAY;
const WEBHOOKS_PER_FACT = 1000;
const INVALID_BODY_BYTES = 64 * 1024;
const REASON_LENGTH = 1000;

const tags = new WeakMap<Webhook, string>();

function tagOf(webhook: Webhook): string {
  let tag = tags.get(webhook);
  if (tag === undefined) {
    tag = webhookTagOf(webhook.id);
    tags.set(webhook, tag);
  }
  return tag;
}

/** What some records turn into. It does no I/O. */
export class Routing {
  deliveries: Delivery[] = [];
  facts: EventFact[] = [];
  invalid: ReturnType<typeof encodeInvalidRecord>[] = [];
  routed = 0;
  unmatched = 0;

  constructor(
    private readonly config: Pick<Config, 'subscribers' | 'cancellations'>,
    private readonly maxEventBytes: number,
    private readonly now: number,
  ) {}

  add(read: Event | NotAnEvent, record: LogRecord, at: TopicPartition): void {
    const { timestamp } = record;
    const createdAt = timestamp <= this.now && timestamp > this.now - TRUSTED_AGE_MS ? timestamp : this.now;
    if (!read.ok) this.reject(read, record, at, createdAt);
    else if (timestamp <= 0) this.route(read, createdAt, createdAt);
    else this.route(read, timestamp, timestamp < createdAt && this.isStopped(read, timestamp) ? timestamp : createdAt);
  }

  /** An old record that a rule covers keeps its own time, since today's would take it out of that rule. */
  private isStopped({ id: eventId, tenant, event }: Event, createdAt: number): boolean {
    const rules = this.config.cancellations(tenant, eventId);
    const isCovered = (webhookId: string) =>
      cancellationOf(rules, { id: '', webhookId, tenant, eventId, event, createdAt });
    return rules.length > 0 && ['', ...this.config.subscribers(tenant, event).map(({ id }) => id)].some(isCovered);
  }

  private route({ id: eventId, tenant, event, body }: Event, publishedAt: number, createdAt: number): void {
    const key = eventKeyOf(body);
    const webhookIds: string[] = [];
    for (const webhook of this.config.subscribers(tenant, event)) {
      if (webhook.activeFrom !== null && publishedAt < webhook.activeFrom) continue;
      const id = deliveryIdOf(key, tagOf(webhook));
      this.deliveries.push({ id, webhookId: webhook.id, tenant, eventId, event, createdAt, body, attempt: 1, hop: 0 });
      webhookIds.push(webhook.id);
    }
    if (webhookIds.length > 0) this.routed++;
    else this.unmatched++;
    for (let from = 0; from === 0 || from < webhookIds.length; from += WEBHOOKS_PER_FACT) {
      const some =
        webhookIds.length > WEBHOOKS_PER_FACT ? webhookIds.slice(from, from + WEBHOOKS_PER_FACT) : webhookIds;
      this.facts.push({ kind: 'event', key, id: eventId, tenant, event, createdAt, body, webhookIds: some });
    }
  }

  private reject(read: NotAnEvent, record: LogRecord, at: TopicPartition, createdAt: number): void {
    const origin = { topic: at.topic, partition: at.partition, offset: record.offset };
    const reason = Buffer.from(read.reason.slice(0, REASON_LENGTH)).toString();
    const madeId = derivedId(at, record);
    const { id: eventId = madeId, tenant = '' } = read.names;
    const about = { reason, origin, writtenAt: record.timestamp, eventId, tenant };
    this.invalid.push(encodeInvalidRecord(record, about, Math.floor(1.75 * this.maxEventBytes)));
    this.facts.push({
      kind: 'event',
      key: eventKeyOf(Buffer.from(madeId)),
      id: eventId,
      tenant,
      event: read.names.event ?? '',
      createdAt,
      body: record.value?.subarray(0, INVALID_BODY_BYTES) ?? Buffer.alloc(0),
      webhookIds: [],
      invalid: { reason, origin },
    });
  }
}
