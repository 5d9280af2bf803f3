import { randomBytes } from 'node:crypto';
import { HooklineError, NewerRecordError, RECORD_VERSION } from '@hookline/core';
import type { LogRecord } from '@hookline/log';
import { Refusal } from '../refusal.ts';

/**
 * One record of the config topic. Its key is `kind/id` or `kind/id/part`, and its value is JSON:
 *
 *     {"v": 1, "data": …}    or    {"v": 1, "dataKey": "…", "sealed": "…"}
 *
 * Readers pass over kinds and fields that they do not know, so only a change of meaning raises the version.
 */
export interface Entry<Data = unknown> {
  kind: string;
  id: string;
  part?: string;
  /** `null` removes the record. */
  data: Data | null;
  /** The data is encrypted at rest. */
  secret?: boolean;
}

export interface Sealed {
  dataKey: string;
  sealed: string;
}

/** `context` is authenticated with the text, so that a sealed value cannot be moved under another key. */
export interface Sealer {
  seal(text: string, context: string): Sealed;
  open(sealed: Sealed, context: string): string;
}

/** Under the smallest record size that the config topic may have. */
const MAX_ENTRY_BYTES = 900 * 1024;

/** Gives a record a key that no other write shares, so that compaction keeps it. */
export const uniquePart = (): string => randomBytes(8).toString('hex');

export const removal = ({ kind, id, part }: Pick<Entry, 'kind' | 'id' | 'part'>): Entry => ({
  kind,
  id,
  part,
  data: null,
});

export function encodeEntry(entry: Entry, sealer: Sealer): { key: string; value: Buffer | null } {
  const key = `${entry.kind}/${encodeURIComponent(entry.id)}${entry.part === undefined ? '' : `/${entry.part}`}`;
  if (entry.data === null) return { key, value: null };
  const content = entry.secret ? sealer.seal(JSON.stringify(entry.data), key) : { data: entry.data };
  const value = Buffer.from(JSON.stringify({ v: RECORD_VERSION, ...content }));
  if (value.length > MAX_ENTRY_BYTES) {
    throw new Refusal('INVALID', `this ${entry.kind} takes ${value.length} bytes; the limit is ${MAX_ENTRY_BYTES}`);
  }
  return { key, value };
}

/** `undefined` for a record that Hookline did not write. Throws a `HooklineError` for one of ours that it cannot read. */
export function decodeEntry(record: LogRecord, sealer: Sealer): Entry | undefined {
  const key = record.key?.toString() ?? '';
  const [kind, id, part] = key.split('/');
  if (!kind || !id) return undefined;
  try {
    if (record.value === null) return { kind, id: decodeURIComponent(id), part, data: null };
    const value = JSON.parse(record.value.toString());
    if (value.v > RECORD_VERSION) throw new NewerRecordError(value.v);
    const data = value.sealed === undefined ? value.data : JSON.parse(sealer.open(value, key));
    return value.v && data ? { kind, id: decodeURIComponent(id), part, data } : undefined;
  } catch (error) {
    if (error instanceof HooklineError) throw error;
    return undefined;
  }
}
