import { decodeInvalidRecord, limits } from '@hookline/core';
import type { LogRecord } from '@hookline/log';
import type { DlqRange } from '@hookline/registry';
import { pageOfRange, resolveRange, ruleOn } from '@hookline/replays';
import type * as wire from '@hookline/wire';
import type { Context, SomeHandlers } from '../http/call.ts';
import { shownFilter, timeText } from '../http/shown.ts';
import { eventsWriter } from './events-writer.ts';

/** A reason may quote its record, so there can be as many as there are records. */
const REASONS_COUNTED = 1000;
const REASONS_SHOWN = 10;

const isFrom = (topic: string | undefined, record: LogRecord) =>
  topic === undefined || decodeInvalidRecord(record).origin.topic === topic;

function shownInvalid(record: LogRecord, partition: number): wire.InvalidRecord {
  const { reason, origin, truncated, value } = decodeInvalidRecord(record);
  const preview = value?.toString('utf8', 0, limits.storedBodyBytes) ?? null;
  const place = { partition, offset: record.offset, at: timeText(record.timestamp) };
  return { ...place, reason, origin, truncated, bytes: value?.length ?? 0, preview };
}

export function invalidRecordHandlers(context: Context) {
  const { log, topics, registry, audit, reread } = context;
  const write = eventsWriter(context);

  async function* batchesOf(range: DlqRange, source: string | undefined): AsyncIterable<LogRecord[]> {
    for (const { partition, from, to } of await resolveRange(log, topics.invalid, range)) {
      for await (const { records } of log.read({ topic: topics.invalid, partition }, from, to)) {
        yield records.filter((record) => isFrom(source, record));
      }
    }
  }

  /** Publishing gives an event a new time, which would take it out of the rules that were made since its first. */
  async function readAgain(record: LogRecord): Promise<{ ok: true; body: Buffer } | { ok: false; reason: string }> {
    const read = await reread(decodeInvalidRecord(record));
    if (!read.ok) return read;
    const rule = ruleOn(registry, { ...read, eventId: read.id, webhookId: '', createdAt: record.timestamp });
    return rule ? { ok: false, reason: `the event was ${rule.erases ? 'erased' : 'cancelled'}` } : read;
  }

  function isErased(record: LogRecord): boolean {
    const { tenant, eventId } = decodeInvalidRecord(record);
    const ref = { id: '', webhookId: '', event: '', tenant, eventId, createdAt: record.timestamp };
    return ruleOn(registry, ref)?.erases === true;
  }

  return {
    listInvalid: ({ query: { topic, limit, cursor, ...range } }) =>
      pageOfRange(log, topics.invalid, { range, limit, cursor }, (record, partition) =>
        isFrom(topic, record) && !isErased(record) ? shownInvalid(record, partition) : undefined,
      ),

    /** A record is read again into the same bytes each time, so asking twice makes no second delivery. */
    async republishInvalid({ access, body: { dryRun, ...asked } }) {
      const counts = { total: 0, published: 0, stillInvalid: 0 };
      const reasons = new Map<string, number>();
      for await (const records of batchesOf(asked, asked.topic)) {
        const bodies: Buffer[] = [];
        for (const record of records) {
          const read = await readAgain(record);
          if (read.ok) bodies.push(read.body);
          else if (reasons.size < REASONS_COUNTED || reasons.has(read.reason)) {
            reasons.set(read.reason, (reasons.get(read.reason) ?? 0) + 1);
          }
        }
        if (!dryRun && bodies.length > 0) await write(bodies);
        counts.total += records.length;
        counts.published += bodies.length;
        counts.stillInvalid += records.length - bodies.length;
      }
      const detail = { ...shownFilter(asked), ...counts };
      if (!dryRun) await audit.record(access.key, { action: 'invalid.republish', subject: '', detail });
      const commonest = [...reasons].sort((a, b) => b[1] - a[1]).slice(0, REASONS_SHOWN);
      return { ...counts, reasons: commonest.map(([reason, count]) => ({ reason, count })) };
    },
  } satisfies SomeHandlers;
}
