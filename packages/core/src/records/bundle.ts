import { limits } from '../limits.ts';
import { HooklineError } from '../ports/service.ts';

/**
 * The value of every internal record: many entries in one, since a Kafka client's cost is by the record.
 *
 *     version (1 byte) | length of the JSON (4 bytes, big-endian) | a JSON array of entries | their bodies
 *
 * In the JSON an entry's `body` is its length in bytes, or -1 for the same body as the entry before. Readers pass over
 * fields that they do not know, so only a change of meaning raises the version.
 */
export const RECORD_VERSION = 1;

const PREFIX_BYTES = 5;
const SAME_BODY = -1;

/** The record is sound, but a later release wrote it. It waits for a process that can read it. */
export class NewerRecordError extends HooklineError {
  constructor(version: number) {
    super(
      'NEWER_RECORD',
      `a record has format ${version} and this release reads ${RECORD_VERSION}: upgrade this process`,
    );
  }
}

const bodyOf = (entry: object) => (entry as { body?: Buffer }).body;

/** A guess at an entry's JSON. Where it is too low, `pack` halves the record. */
const ENTRY_BYTES = 600;

/**
 * Packs the entries, in order, into records of at most `limits.bundleBytes`. A larger body is alone in its record, with
 * the entries that share it, whose JSON stays under half of that limit.
 */
export const encodeBundles = (entries: readonly object[]): Buffer[] =>
  bundleParts(entries).map((parts) => Buffer.concat(parts));

/** Each of those records as its parts, with no body copied. */
export function bundleParts(entries: readonly object[]): Buffer[][] {
  const values: Buffer[][] = [];
  let start = 0;
  let bodyBytes = 0;
  let previous: Buffer | undefined;
  entries.forEach((entry, index) => {
    const body = bodyOf(entry);
    const added = body === previous ? 0 : (body?.length ?? 0);
    const jsonBytes = (index - start + 1) * ENTRY_BYTES;
    if (index > start && (added > 0 ? bodyBytes + added + jsonBytes : 2 * jsonBytes) > limits.bundleBytes) {
      pack(entries.slice(start, index), values);
      start = index;
      bodyBytes = body?.length ?? 0;
    } else bodyBytes += added;
    previous = body;
  });
  if (start < entries.length) pack(entries.slice(start), values);
  return values;
}

function pack(entries: readonly object[], values: Buffer[][]): void {
  const bodies: Buffer[] = [];
  let bodyBytes = 0;
  const json = JSON.stringify(
    entries.map((entry) => {
      const body = bodyOf(entry);
      if (body === undefined) return entry;
      if (body === bodies[bodies.length - 1]) return { ...entry, body: SAME_BODY };
      bodies.push(body);
      bodyBytes += body.length;
      return { ...entry, body: body.length };
    }),
  );
  const jsonBytes = Buffer.byteLength(json);
  const size = PREFIX_BYTES + jsonBytes + bodyBytes;
  const fits = size <= limits.bundleBytes || (bodies.length === 1 && 2 * jsonBytes <= limits.bundleBytes);
  if (!fits && entries.length > 1) {
    const half = entries.length >> 1;
    pack(entries.slice(0, half), values);
    pack(entries.slice(half), values);
    return;
  }
  const head = Buffer.allocUnsafe(PREFIX_BYTES + jsonBytes);
  head[0] = RECORD_VERSION;
  head.writeUInt32BE(jsonBytes, 1);
  head.write(json, PREFIX_BYTES);
  values.push([head, ...bodies]);
}

/**
 * The entries of one record; their bodies are views of `value`. Throws `NewerRecordError`, or another error when the
 * record is not one of ours.
 */
export function decodeBundle<Entry extends object>(value: Buffer | null): Entry[] {
  if (value === null || value[PREFIX_BYTES] !== 0x5b || value.readUInt32BE(1) > value.length - PREFIX_BYTES) {
    throw new HooklineError('FOREIGN_RECORD', 'the record was not written by Hookline');
  }
  const version = value.readUInt8(0);
  if (version > RECORD_VERSION) throw new NewerRecordError(version);
  let at = PREFIX_BYTES + value.readUInt32BE(1);
  const entries: { body?: number | Buffer }[] = JSON.parse(value.toString('utf8', PREFIX_BYTES, at));
  let body: Buffer | undefined;
  for (const entry of entries) {
    if (typeof entry.body !== 'number') continue;
    if (entry.body !== SAME_BODY) {
      body = value.subarray(at, at + entry.body);
      at += entry.body;
    }
    entry.body = body;
  }
  return entries as Entry[];
}
