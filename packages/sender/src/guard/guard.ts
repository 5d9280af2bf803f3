import { isIP } from 'node:net';
import { hostOf } from '../url-parts.ts';
import { type AllowedNetwork, destinationOf, isWithin, kindOf } from './networks.ts';

export interface GuardSettings {
  allowNetworks?: readonly AllowedNetwork[];
  /** Plain `http` to public addresses too. */
  allowHttp?: boolean;
}

/** Decides where a tenant's webhooks may lead. Pure. A refusal is a sentence for the user; `undefined` allows. */
export interface Guard {
  /** For an IP address that is about to be connected to. */
  addressRefusal(address: string, tenant: string, secure: boolean): string | undefined;
  /** For a URL that is about to be saved: what can be told without DNS. */
  urlRefusal(url: string, tenant: string): string | undefined;
  /** Tenants with the same scope may reach the same addresses, and so may share sockets. */
  scopeOf(tenant: string): string;
}

const PLAIN_HTTP = 'plain http reaches only HOOKLINE_ALLOW_NETWORKS; use https, or set HOOKLINE_ALLOW_HTTP=true';

export function createGuard({ allowNetworks = [], allowHttp = false }: GuardSettings = {}): Guard {
  const privileged = new Set(allowNetworks.map(({ tenant }) => tenant));
  const networksOf = (tenant: string) => allowNetworks.filter((network) => (network.tenant ?? tenant) === tenant);

  function addressRefusal(address: string, tenant: string, secure: boolean) {
    const destination = destinationOf(address);
    if (networksOf(tenant).some(({ cidr }) => isWithin(destination, cidr))) return undefined;
    const kind = kindOf(destination);
    if (kind === 'public') return secure || allowHttp ? undefined : PLAIN_HTTP;
    return `${address} is a ${kind} address, which webhooks may reach only if HOOKLINE_ALLOW_NETWORKS lists it`;
  }

  return {
    addressRefusal,
    urlRefusal(text, tenant) {
      const url = URL.canParse(text) ? new URL(text) : undefined;
      if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return 'must be an http or https URL';
      const secure = url.protocol === 'https:';
      if (isIP(hostOf(url))) return addressRefusal(hostOf(url), tenant, secure);
      return secure || allowHttp || networksOf(tenant).length > 0 ? undefined : PLAIN_HTTP;
    },
    scopeOf: (tenant) => (privileged.has(tenant) ? tenant : ''),
  };
}
