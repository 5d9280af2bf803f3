import { isUtf8 } from 'node:buffer';
import { limits } from '../limits.ts';
import { DEFAULT_TENANT } from '../webhooks/webhook.ts';
import { childNamed, childSpans, jsonFault, nameAt, type Span } from './json-span.ts';

export interface Event {
  ok: true;
  id: string;
  tenant: string;
  /** The type. */
  event: string;
  /** The producer's bytes, with an `id` inserted if there was none. */
  body: Buffer;
}

export interface NotAnEvent {
  ok: false;
  reason: string;
  /** The field at fault, when one is. */
  field?: 'id' | 'tenant' | 'event' | 'data';
  tooLarge?: true;
  /** Those of its names that are sound, so that the record can still be found by them. */
  names: { id?: string; tenant?: string; event?: string };
}

/** Ids that Hookline makes. One that was inserted does not count towards the size limit when it is read again. */
const MADE_ID = /^evt_[0-9a-f]{26}$/;
const INSERTED_BYTES = '"id":"evt_",'.length + 26;
const [SPACE, OPEN_OBJECT] = [0x20, 0x7b];
const VISIBLE_ASCII = /^[\x21-\x7e]+$/;
const NOT_TEXT = /[\p{Cc}\p{Surrogate}]/u;

/** What is wrong with a type or a tenant, as the end of a sentence. */
export function nameFault(name: unknown): string | undefined {
  if (typeof name !== 'string') return 'must be a string';
  if (name === '') return 'must not be empty';
  if (name.length > limits.nameLength && [...name].length > limits.nameLength) {
    return `must be at most ${limits.nameLength} characters`;
  }
  return NOT_TEXT.test(name) ? 'must be text, without control characters' : undefined;
}

export function idFault(id: unknown): string | undefined {
  const sound = typeof id === 'string' && id.length <= limits.nameLength && VISIBLE_ASCII.test(id);
  return sound ? undefined : `must be an integer, or 1 to ${limits.nameLength} visible ASCII characters without spaces`;
}

export const withoutBom = (bytes: Buffer): Buffer =>
  bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;

/** Checks a producer's bytes. `makeId` is called only when there is no id, and gives `evt_` and 26 hex digits. */
export function parseEvent(bytes: Buffer | null, maxBytes: number, makeId: () => string): Event | NotAnEvent {
  if (bytes === null) return notAnEvent('the record has no value');
  const body = withoutBom(bytes);
  if (body.length > maxBytes + INSERTED_BYTES) return tooLarge(body, maxBytes);
  if (!isUtf8(body)) return notAnEvent('the event is not UTF-8 text');
  const fields = childSpans(body);
  if (fields === undefined) return notAnEvent(`the event is not JSON: ${jsonFault(body)}`);
  if (body.find((byte) => byte > SPACE) !== OPEN_OBJECT) return notAnEvent('the event must be a JSON object');

  const idSpan = childNamed(fields, 'id');
  const givenId = nameAt(body, idSpan) ?? undefined;
  const id = typeof givenId === 'bigint' ? String(givenId) : givenId;
  const event = nameAt(body, childNamed(fields, 'event'));
  const tenant = nameAt(body, childNamed(fields, 'tenant')) ?? DEFAULT_TENANT;
  const faults = {
    event: event === undefined ? 'is required' : nameFault(event),
    data: childNamed(fields, 'data') === undefined ? 'is required' : undefined,
    tenant: nameFault(tenant),
    id: id === undefined ? undefined : idFault(id),
  };
  if (faults.event || faults.data || faults.tenant || faults.id) {
    const field = (['event', 'data', 'tenant'] as const).find((name) => faults[name]) ?? 'id';
    const sound = (name: keyof typeof faults, value: unknown) => (faults[name] ? undefined : (value as string));
    const names = { id: sound('id', id), tenant: sound('tenant', tenant), event: sound('event', event) };
    return { ok: false, reason: `"${field}" ${faults[field]}`, field, names };
  }
  if (body.length > maxBytes && !MADE_ID.test(String(id))) return tooLarge(body, maxBytes);

  const finalId = (id as string | undefined) ?? makeId();
  const finalBody = id === undefined ? withId(body, finalId, idSpan) : body;
  return { ok: true, id: finalId, tenant: tenant as string, event: event as string, body: finalBody };
}

/** `nullId` is where the event has `null` for its id. */
function withId(body: Buffer, id: string, nullId: Span | undefined): Buffer {
  const afterBrace = body.indexOf(OPEN_OBJECT) + 1;
  const { start, end } = nullId ?? { start: afterBrace, end: afterBrace };
  const inserted = Buffer.from(nullId ? `"${id}"` : `"id":"${id}",`);
  return Buffer.concat([body.subarray(0, start), inserted, body.subarray(end)]);
}

export const notAnEvent = (reason: string): NotAnEvent => ({ ok: false, reason, names: {} });

const tooLarge = (body: Buffer, maxBytes: number): NotAnEvent => ({
  ...notAnEvent(`the event is ${body.length} bytes and the limit is ${maxBytes}`),
  tooLarge: true,
});
