import type { Logger } from '@hookline/core';
import { type Entry, removal } from '../store/entry.ts';
import type { Store } from '../store/store.ts';
import { DATA_KEY, type Keyring, type WrappedKey, wrongMasterKey } from './keyring.ts';

/** One record for the whole topic, so that two master keys never each retire the other. */
const SUCCESSION = { kind: 'master-key', id: 'succession' };

interface Succession {
  successor: string;
  replaces: string[];
}

/**
 * What a start does about the master key. Changing it takes two rounds of restarts. With the new key and the old one
 * as previous, both keys work. With the new key alone the old one is retired, and a fresh data key, which the old one
 * never opened, seals what is written from then on.
 */
export class MasterKey {
  private readonly successions;

  constructor(
    private readonly store: Store,
    private readonly keyring: Keyring,
    private readonly logger: Logger,
  ) {
    store.on<WrappedKey>(DATA_KEY, (entry) => keyring.apply(entry));
    this.successions = store.table<Succession>(SUCCESSION.kind);
  }

  async settle(): Promise<void> {
    if (this.dataKeys().length === 0) await this.initialize();
    if (!this.dataKeys().some(({ key }) => key)) throw wrongMasterKey();
    await this.succeed();
    await this.retire();
  }

  private dataKeys() {
    return [...this.keyring.dataKeys.values()];
  }

  /** Of processes that start together on an empty topic, the first to write decides the master key. */
  private async initialize(): Promise<void> {
    const ours = this.keyring.generate();
    await this.store.write([ours]);
    if (this.dataKeys()[0]?.key) return;
    await this.store.write([removal(ours)]);
    throw wrongMasterKey();
  }

  private async succeed(): Promise<void> {
    const { fingerprint, previous } = this.keyring;
    const entries: Entry[] = this.dataKeys().flatMap(({ id, generation, key, fingerprints }) =>
      key && !fingerprints.has(fingerprint) ? [this.keyring.wrap(id, generation, key)] : [],
    );
    const inUse = previous.filter((old) => this.dataKeys().some(({ fingerprints }) => fingerprints.has(old)));
    const standing = this.successions.get(SUCCESSION.id);
    if (inUse.length > 0 && (entries.length > 0 || standing?.successor !== fingerprint)) {
      const replaces = new Set([...inUse, ...(standing?.replaces ?? [])]);
      replaces.delete(fingerprint);
      entries.push({ ...SUCCESSION, data: { successor: fingerprint, replaces: [...replaces] } satisfies Succession });
      this.logger.info({}, 'the new master key opens every secret; a start without the previous key retires that one');
    }
    await this.store.write(entries);
  }

  private async retire(): Promise<void> {
    const { fingerprint, previous } = this.keyring;
    const standing = this.successions.get(SUCCESSION.id);
    if (standing?.successor !== fingerprint || standing.replaces.some((old) => previous.includes(old))) return;
    // A data key that the current master key cannot open keeps its other copies.
    const copies = this.dataKeys()
      .filter(({ fingerprints }) => fingerprints.has(fingerprint))
      .flatMap(({ id }) => standing.replaces.map((part) => ({ kind: DATA_KEY, id, part })));
    await this.store.write([this.keyring.generate(), ...copies.map(removal), removal(SUCCESSION)]);
    this.logger.info({}, 'the previous master key is retired');
  }
}
