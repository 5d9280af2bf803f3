import { isIP } from 'node:net';
import { HooklineError } from '@hookline/core';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** One entry of `HOOKLINE_ALLOW_NETWORKS`. Without a tenant it is open to all. */
export interface AllowedNetwork {
  tenant?: string;
  cidr: [Address, number];
}

/** Reads `127.0.0.0/8, acme=10.1.0.0/16`. An address without a prefix length stands for itself alone. */
export function parseAllowNetworks(text: string): AllowedNetwork[] {
  const entries = text.split(/[,\n]/).map((entry) => entry.trim());
  return entries.filter(Boolean).map((entry) => {
    const [, tenant, address = '', length] = /^(?:(.+?)\s*=\s*)?([^=/]+)(?:\/(\d+))?$/.exec(entry) ?? [];
    const bits = isIP(address) === 4 ? 32 : 128;
    if (!isIP(address) || Number(length) > bits) {
      throw new HooklineError(
        'BAD_SETTING',
        `HOOKLINE_ALLOW_NETWORKS: "${entry}" is no network; write 10.0.0.0/8 or acme=10.1.0.0/16, with commas between`,
      );
    }
    return { tenant, cidr: [ipaddr.parse(address), Number(length ?? bits)] };
  });
}

export const isWithin = (address: Address, cidr: AllowedNetwork['cidr']): boolean =>
  address.kind() === cidr[0].kind() && address.match(cidr);

const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** Azure serves each machine's own metadata at this address, which is public by its number alone. */
const AZURE_HOST = ipaddr.parseCIDR('168.63.129.16/32');

/** Where packets to this address end up: an IPv4 address written inside an IPv6 one is that IPv4 address. */
export function destinationOf(address: string): Address {
  const parsed = ipaddr.process(address.replace(/%.*/, ''));
  return isWithin(parsed, NAT64) ? ipaddr.fromByteArray(parsed.toByteArray().slice(12)) : parsed;
}

const RANGE_NAMES: Record<string, string> = {
  loopback: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
  linkLocal: 'link-local',
  multicast: 'multicast',
};

/** `public`, or the word for what it is instead. */
export function kindOf(address: Address): string {
  const range = address.range();
  const routed = address.kind() === 'ipv4' ? !isWithin(address, AZURE_HOST) : isWithin(address, GLOBAL_IPV6);
  return range === 'unicast' && routed ? 'public' : (RANGE_NAMES[range] ?? 'reserved');
}
