import { hash, randomBytes } from 'node:crypto';
import { newId } from '@hookline/core';
import { newestFirst, type PageRequest, pageOf } from '../paging.ts';
import { found, Refusal } from '../refusal.ts';
import { type Entry, removal } from '../store/entry.ts';
import type { Store } from '../store/store.ts';
import type { ApiKey, Keys, NewKey } from './port.ts';

const KEY = 'key';

interface StoredKey {
  hash: string;
  key: ApiKey;
}

/** A key is 256 random bits, so a fast hash without salt gives nothing away. */
const hashOf = (text: string) => hash('sha256', text, 'base64url');

/** A key's record is written once and removed once, so no race brings a revoked key back. */
export class KeyTable implements Keys {
  private readonly byId = new Map<string, StoredKey>();
  private readonly byHash = new Map<string, ApiKey>();

  constructor(private readonly store: Store) {
    store.on<StoredKey>(KEY, ({ id, data }) => {
      this.byHash.delete(this.byId.get(id)?.hash ?? '');
      if (!data) return void this.byId.delete(id);
      this.byId.set(id, data);
      this.byHash.set(data.hash, data.key);
    });
  }

  authenticate(text: string): ApiKey | undefined {
    const key = this.byHash.get(hashOf(text));
    return this.works(key) ? key : undefined;
  }

  get(id: string): ApiKey | undefined {
    return this.byId.get(id)?.key;
  }

  list(query: PageRequest & { tenant?: string } = {}) {
    const listed = [...this.byHash.values()].filter(({ link }) => !link).sort(newestFirst);
    return pageOf(listed, query, ({ tenant }) => query.tenant === undefined || tenant === query.tenant);
  }

  async create({ scope, tenant = null, description = '', expiresAt = null, link = false, parentId = null }: NewKey) {
    const createdAt = this.store.now();
    if (scope === 'tenant' && tenant === null) throw new Refusal('INVALID', 'a tenant key names its tenant', 'tenant');
    if (expiresAt !== null && expiresAt <= createdAt) throw new Refusal('INVALID', 'that time has passed', 'expiresAt');
    if (link && expiresAt === null) throw new Refusal('INVALID', 'a link has to expire', 'expiresAt');
    const id = newId('key', createdAt);
    const key: ApiKey = { id, scope, tenant, description, createdAt, expiresAt, link, parentId };
    const text = `hlk_${randomBytes(32).toString('base64url')}`;
    await this.store.write([{ kind: KEY, id, data: { hash: hashOf(text), key } satisfies StoredKey }]);
    return { ...key, key: text };
  }

  async revoke(id: string): Promise<void> {
    await this.store.refresh();
    found(this.get(id), 'key', id);
    await this.store.write([removal({ kind: KEY, id })]);
  }

  leftovers(): Entry[] {
    const spent = [...this.byHash.values()].filter((key) => key.link && !this.works(key));
    return spent.map(({ id }) => removal({ kind: KEY, id }));
  }

  private works(key: ApiKey | undefined): boolean {
    if (!key || (key.expiresAt !== null && key.expiresAt <= this.store.now())) return false;
    return key.parentId === null || this.works(this.get(key.parentId));
  }
}
