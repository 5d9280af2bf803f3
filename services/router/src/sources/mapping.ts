import { isUtf8 } from 'node:buffer';
import {
  ALERT_TENANT,
  type Child,
  childNamed,
  childSpans,
  DEFAULT_TENANT,
  type Event,
  idFault,
  jsonFault,
  type NotAnEvent,
  nameAt,
  nameFault,
  notAnEvent,
  type RecordHeaders,
  spanAt,
  withoutBom,
} from '@hookline/core';
import type { Place, Source } from './file.ts';

/** A record whose value is JSON text. */
export interface Mappable {
  value: Buffer;
  key: Buffer | null;
  headers: RecordHeaders;
}

/** Gives what is at a place: `undefined` for nothing, and an integer as its digits. */
type Picker = (record: Mappable, children: Child[]) => unknown;

const CLOSING_BRACE = 0x7d;

/** Bytes that are no text stay bytes, which no name accepts. */
const textOf = (bytes: Buffer | null | undefined) => (bytes ? (isUtf8(bytes) ? bytes.toString() : bytes) : undefined);

function pointerPicker(pointer: string): Picker {
  const [first, ...deeper] = pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  return ({ value }, children) => {
    const top = first === undefined ? spanAt(value, []) : childNamed(children, first);
    const found = nameAt(value, top && spanAt(value, deeper, top));
    return typeof found === 'bigint' ? String(found) : (found ?? undefined);
  };
}

function pickerOf(place: Place | string | undefined): Picker {
  if (typeof place !== 'object') return () => place;
  if ('pointer' in place) return pointerPicker(place.pointer);
  return 'key' in place ? ({ key }) => textOf(key) : ({ headers }) => textOf(headers[place.header]);
}

function describe(place: Source['tenant']): string {
  if (typeof place !== 'object') return 'the mapping';
  if ('pointer' in place) return `${place.pointer || 'the root'} in the value`;
  return 'key' in place ? "the record's key" : `the header ${place.header}`;
}

/**
 * Wraps a record's bytes, untouched, as an event's `data`. A record without its id gets one made, like any event. One
 * without its tenant is invalid, since falling back to the default tenant would send it to someone else.
 */
export function mapperOf(
  source: Source,
  maxBytes: number,
): (record: Mappable, makeId: () => string) => Event | NotAnEvent {
  const pick = {
    event: pickerOf(source.event),
    tenant: pickerOf(source.tenant ?? DEFAULT_TENANT),
    id: pickerOf(source.id),
  };
  const tenantFault = (tenant: unknown) =>
    tenant === ALERT_TENANT && source.tenant !== tenant ? "is reserved for Hookline's alerts" : nameFault(tenant);
  const tooLarge = (value: Buffer) =>
    notAnEvent(`the value is ${value.length} bytes, and the limit for it with its id, type and tenant is ${maxBytes}`);

  return ({ value: marked, key, headers }, makeId) => {
    const value = withoutBom(marked);
    if (value.length > maxBytes) return tooLarge(value);
    if (!isUtf8(value)) return notAnEvent('the value is not UTF-8 text');
    const children = childSpans(value);
    if (children === undefined) return notAnEvent(`the value is not JSON: ${jsonFault(value)}`);

    const record = { value, key, headers };
    const names = {
      event: pick.event(record, children) as string,
      tenant: pick.tenant(record, children) as string,
      id: (pick.id(record, children) ?? '') as string,
    };
    // Protobuf has no other way to leave a string out.
    if (names.id === '') names.id = makeId();
    const faults = { event: nameFault(names.event), tenant: tenantFault(names.tenant), id: idFault(names.id) };
    if (faults.event || faults.tenant || faults.id) {
      const fields = ['event', 'tenant', 'id'] as const;
      const field = fields.find((name) => faults[name]) ?? 'id';
      const fault = names[field] === undefined ? 'is missing' : faults[field];
      const sound = Object.fromEntries(fields.filter((name) => !faults[name]).map((name) => [name, names[name]]));
      return { ok: false, reason: `"${field}", from ${describe(source[field])}, ${fault}`, field, names: sound };
    }

    const { id, event, tenant } = names;
    const head = `{"id":${JSON.stringify(id)},"event":${JSON.stringify(event)},"tenant":${JSON.stringify(tenant)},"data":`;
    const size = Buffer.byteLength(head) + value.length + 1;
    if (size > maxBytes) return { ...tooLarge(value), names };
    const body = Buffer.allocUnsafe(size);
    body.set(value, body.write(head));
    body[size - 1] = CLOSING_BRACE;
    return { ok: true, id, event, tenant, body };
  };
}
