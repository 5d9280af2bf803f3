import type { Page, PageRequest } from '../paging.ts';

export const KEY_SCOPES = ['admin', 'publish', 'read', 'tenant'] as const;
export type KeyScope = (typeof KEY_SCOPES)[number];

export interface ApiKey {
  id: string;
  scope: KeyScope;
  tenant: string | null;
  description: string;
  createdAt: number;
  expiresAt: number | null;
  /** Made for a portal or sign-in link: it is not listed, and is swept away once it has expired. */
  link: boolean;
  /** The stored key that asked for this link. Revoking that one revokes this one. */
  parentId: string | null;
}

export type NewKey = Pick<ApiKey, 'scope'> & Partial<Omit<ApiKey, 'id' | 'createdAt'>>;

export interface Keys {
  /** The key that this text stands for, unless it is unknown, revoked or expired. */
  authenticate(text: string): ApiKey | undefined;
  get(id: string): ApiKey | undefined;
  list(query?: PageRequest & { tenant?: string }): Page<ApiKey>;
  /** `key` is the text to present. Only its hash is stored. */
  create(key: NewKey): Promise<ApiKey & { key: string }>;
  revoke(id: string): Promise<void>;
}
