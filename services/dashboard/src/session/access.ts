import type { KeyScope, Me } from '@hookline/wire';
import { createContext, use } from 'react';

/** What to offer each scope. The API decides what is allowed; this only keeps refusals off the screen. */
const ABILITIES = {
  /** Change webhooks, and replay. */
  manage: ['admin', 'tenant'],
  /** See every tenant, the topics, SQL and the audit trail. */
  oversee: ['admin', 'read'],
  /** Holds, cancellations and keys. */
  administer: ['admin'],
} satisfies Record<string, KeyScope[]>;
export type Ability = keyof typeof ABILITIES;

export const MeContext = createContext<Me | null>(null);

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('useMe needs a session');
  return me;
}

export function useCan(): (ability: Ability) => boolean {
  const { scope } = useMe();
  return (ability) => (ABILITIES[ability] as KeyScope[]).includes(scope);
}
