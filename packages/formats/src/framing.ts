/** Confluent's wire format: a record's schema is named by a prefix of its bytes, or by a header. */

export const VALUE_SCHEMA_HEADER = '__value_schema_id';
export const KEY_SCHEMA_HEADER = '__key_schema_id';

const BY_ID = 0;
const BY_GUID = 1;
const ID_END = 5;
const GUID_END = 17;

/** No JSON text starts with a zero byte. */
export const isFramed = (bytes: Buffer, header: Buffer | undefined): boolean =>
  header !== undefined || bytes[0] === BY_ID;

export interface Frame {
  /** An id, or a GUID. */
  schema: number | string;
  payload: Buffer;
  /** What follows the id in a header. */
  indexes?: Buffer;
}

/** `undefined` when the bytes that should name the schema do not. */
export function frameOf(bytes: Buffer, header: Buffer | undefined): Frame | undefined {
  const naming = header ?? bytes;
  const end = naming[0] === BY_GUID ? GUID_END : ID_END;
  if (naming.length < end || (naming[0] !== BY_ID && naming[0] !== BY_GUID)) return undefined;
  const schema = naming[0] === BY_ID ? naming.readInt32BE(1) : withDashes(naming.toString('hex', 1, end));
  const rest = naming.subarray(end);
  return header ? { schema, payload: bytes, indexes: rest } : { schema, payload: rest };
}

/** A UUID's usual spelling. */
export const withDashes = (hex: string): string => hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
