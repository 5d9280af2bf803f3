import { RECORD_VERSION } from './bundle.ts';
import type { Origin } from './facts.ts';
import { headerText, type RecordHeaders } from './headers.ts';

interface RawRecord {
  key: Buffer | null;
  value: Buffer | null;
  headers: RecordHeaders;
}

interface About {
  reason: string;
  origin: Origin;
  /** The record's own time, from which a missing id is derived. */
  writtenAt: number;
  /** As in its fact. An erasure finds it by these. */
  eventId: string;
  tenant: string;
}

/** A record that is no valid event, with its own key, value and headers. */
export interface InvalidRecord extends RawRecord, About {
  /** Something had to be cut for the record to fit the topic. */
  truncated: boolean;
}

const KEY_AND_HEADER_BYTES = 64 * 1024;
const OURS = 'hookline-';

export function encodeInvalidRecord(record: RawRecord, about: About, maxValueBytes: number) {
  const { reason, origin, writtenAt, eventId, tenant } = about;
  const theirs = Object.entries(record.headers).flatMap(([name, value]) =>
    value === undefined || name.startsWith(OURS) ? [] : [[name, value] as const],
  );
  const extraBytes = theirs.reduce(
    (sum, [name, value]) => sum + name.length + value.length + 8,
    record.key?.length ?? 0,
  );
  const extrasFit = extraBytes <= KEY_AND_HEADER_BYTES;
  const truncated = !extrasFit || (record.value?.length ?? 0) > maxValueBytes;
  return {
    key: extrasFit ? record.key : null,
    value: record.value?.subarray(0, maxValueBytes) ?? null,
    headers: {
      ...(extrasFit && Object.fromEntries(theirs)),
      'hookline-version': String(RECORD_VERSION),
      'hookline-reason': reason,
      'hookline-source-topic': origin.topic,
      'hookline-source-partition': String(origin.partition),
      'hookline-source-offset': String(origin.offset),
      'hookline-source-timestamp': String(writtenAt),
      'hookline-event-id': eventId,
      'hookline-tenant': tenant,
      ...(truncated && { 'hookline-truncated': 'true' }),
    },
  };
}

export function decodeInvalidRecord({ key, value, headers }: RawRecord): InvalidRecord {
  const text = (name: string) => headerText(headers, OURS + name) ?? '';
  return {
    key,
    value,
    headers: Object.fromEntries(Object.entries(headers).filter(([name]) => !name.startsWith(OURS))),
    reason: text('reason'),
    origin: {
      topic: text('source-topic'),
      partition: Number(text('source-partition')),
      offset: Number(text('source-offset')),
    },
    writtenAt: Number(text('source-timestamp')),
    eventId: text('event-id'),
    tenant: text('tenant'),
    truncated: text('truncated') === 'true',
  };
}
