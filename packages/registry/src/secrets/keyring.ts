import { createHmac, createSecretKey, generateKeySync, type KeyObject, randomUUID } from 'node:crypto';
import { HooklineError } from '@hookline/core';
import type { Entry, Sealed, Sealer } from '../store/entry.ts';
import { decrypt, encrypt } from './cipher.ts';

/** The kind of record that holds one data key (the id) encrypted with one master key (the part, a fingerprint). */
export const DATA_KEY = 'data-key';

export interface WrappedKey {
  /** The highest generation seals what is written from now on. */
  generation: number;
  wrapped: string;
}

export interface DataKey {
  id: string;
  generation: number;
  /** The master keys that can open it. */
  fingerprints: Set<string>;
  /** Absent when this process has none of those. */
  key?: KeyObject;
}

export const wrongMasterKey = () =>
  new HooklineError(
    'WRONG_MASTER_KEY',
    'HOOKLINE_MASTER_KEY is not the key that the stored secrets were encrypted with: set that key, or name it in HOOKLINE_PREVIOUS_MASTER_KEYS to change to this one',
  );

const fingerprintOf = (key: Buffer) => createHmac('sha256', key).update('hookline').digest('hex').slice(0, 16);

/**
 * Secrets are encrypted with data keys, and only those with the master key. Changing the master key therefore rewrites
 * no webhook, so it cannot undo a change that races with it, and processes with either key read each other's writes.
 */
export class Keyring implements Sealer {
  /** In the order of the topic. */
  readonly dataKeys = new Map<string, DataKey>();
  readonly fingerprint: string;
  readonly previous: string[];
  private readonly master: KeyObject;
  private readonly masters: Map<string, KeyObject>;
  private newest: DataKey | undefined;

  constructor(masterKey: Buffer, previousKeys: readonly Buffer[]) {
    if ([masterKey, ...previousKeys].some((key) => key.length !== 32)) {
      throw new HooklineError('BAD_MASTER_KEY', 'a master key is 32 bytes: make one with `openssl rand -base64 32`');
    }
    this.master = createSecretKey(masterKey);
    this.masters = new Map([masterKey, ...previousKeys].map((key) => [fingerprintOf(key), createSecretKey(key)]));
    this.fingerprint = fingerprintOf(masterKey);
    this.previous = [...this.masters.keys()].slice(1);
  }

  apply({ id, part: fingerprint = '', data }: Entry<WrappedKey>): void {
    const dataKey = this.dataKeys.get(id) ?? { id, generation: data?.generation ?? 0, fingerprints: new Set() };
    if (data) dataKey.fingerprints.add(fingerprint);
    else dataKey.fingerprints.delete(fingerprint);
    if (dataKey.fingerprints.size > 0) this.dataKeys.set(id, dataKey);
    else this.dataKeys.delete(id);
    // A retired master key still finds its copy until the topic is compacted, and must not go on using it.
    if (![...dataKey.fingerprints].some((known) => this.masters.has(known))) dataKey.key = undefined;

    const master = this.masters.get(fingerprint);
    if (!data || !master) return;
    dataKey.key ??= createSecretKey(decrypt(master, data.wrapped, id));
    if (dataKey.generation > (this.newest?.generation ?? 0)) this.newest = dataKey;
  }

  /** The record that lets the current master key open a data key. */
  wrap(id: string, generation: number, key: KeyObject): Entry<WrappedKey> {
    const wrapped = encrypt(this.master, key.export(), id);
    return { kind: DATA_KEY, id, part: this.fingerprint, data: { generation, wrapped } };
  }

  generate(): Entry<WrappedKey> {
    return this.wrap(randomUUID(), (this.newest?.generation ?? 0) + 1, generateKeySync('aes', { length: 256 }));
  }

  seal(text: string, context: string): Sealed {
    if (!this.newest?.key) throw wrongMasterKey();
    return { dataKey: this.newest.id, sealed: encrypt(this.newest.key, Buffer.from(text), context) };
  }

  open({ dataKey, sealed }: Sealed, context: string): string {
    const key = this.dataKeys.get(dataKey)?.key;
    if (!key) throw wrongMasterKey();
    try {
      return decrypt(key, sealed, context).toString();
    } catch (cause) {
      throw new HooklineError('DAMAGED_SECRET', `the record ${context} was altered and cannot be decrypted`, { cause });
    }
  }
}
