import { timingSafeEqual } from 'node:crypto';
import { SECOND, within } from '@hookline/core';
import type { ApiKey } from '@hookline/registry';
import type { ApiDeps } from '../deps.ts';
import { Problem, unavailable } from '../http/problem.ts';

const CATCH_UP_MS = 3 * SECOND;

export type Caller = Pick<ApiKey, 'id' | 'scope' | 'tenant' | 'expiresAt' | 'link' | 'parentId'>;
export type Authenticate = (authorization: string | undefined, call: { needsConfig: boolean }) => Promise<Caller>;

/** The key of the settings. */
export const ADMIN: Caller = {
  id: 'admin',
  scope: 'admin',
  tenant: null,
  expiresAt: null,
  link: false,
  parentId: null,
};

/**
 * Catches up with the config topic first, so that what another process has acknowledged, a revocation above all, holds
 * here. While the log is down a stored key cannot be vouched for. The admin key can, so an operator can still look.
 */
export function authenticator({ adminKey, registry, clock }: ApiDeps): Authenticate {
  const adminBytes = Buffer.from(adminKey);

  function isAdmin(text: string): boolean {
    const bytes = Buffer.from(text);
    return bytes.length === adminBytes.length && timingSafeEqual(bytes, adminBytes);
  }

  function caughtUp(): true | Promise<true | undefined> {
    const catchingUp = registry.caughtUp()?.then(() => true as const);
    return catchingUp ? within(clock, CATCH_UP_MS, catchingUp) : true;
  }

  return async (authorization, { needsConfig }) => {
    const text = /^bearer +(.+)$/i.exec(authorization ?? '')?.[1];
    if (text === undefined) throw new Problem(401, 'send a key in the header "Authorization: Bearer <key>"');
    if (isAdmin(text)) {
      if (needsConfig && !registry.trouble()) await caughtUp();
      return ADMIN;
    }
    if (!(await caughtUp())) throw unavailable('the key cannot be checked, since the log cannot be read');
    const key = registry.keys.authenticate(text);
    if (key === undefined) throw new Problem(401, 'the key is unknown, revoked or expired');
    return key;
  };
}
