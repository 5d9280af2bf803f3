import { Resolver as Channel } from 'node:dns/promises';
import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { HooklineError, MINUTE, SECOND, systemClock, within } from '@hookline/core';
import { BoundedMap } from '../bounded-map.ts';
import { codeOf, Failure } from '../failure.ts';
import { readHosts, readNameServers, readSearchRule } from './system-files.ts';

/** A name's IP addresses, at least one. Rejects with an error whose `code` is one of Node's DNS codes. */
export type Resolver = (name: string) => Promise<readonly string[]>;

export interface ResolverOptions {
  /** `address` or `address:port` each. By default the system's. */
  servers?: readonly string[];
  hostsFile?: string;
  resolvConf?: string;
  now?: () => number;
}

const HOSTS_FILE =
  process.platform === 'win32' ? `${process.env.SystemRoot}\\System32\\drivers\\etc\\hosts` : '/etc/hosts';
/** Also how long a failure, and the system's files, are remembered. */
const SHORTEST_TTL_MS = SECOND;
const LONGEST_TTL_MS = 5 * MINUTE;
/** Some name servers never answer a question for IPv6 addresses. */
const IPV6_GRACE_MS = 250;
const CACHED_NAMES = 100_000;

const isAbsent = (error: unknown) => ['ENOTFOUND', 'ENODATA'].includes(codeOf(error));

/**
 * Resolves on the event loop, through c-ares. `dns.lookup` would take one of libuv's four threads for each name, so a
 * few stalled names would stall every other, and file I/O too. c-ares asks only DNS; the system's other rules are here.
 */
export function createResolver(options: ResolverOptions = {}): Resolver & { close(): void } {
  const { servers, hostsFile = HOSTS_FILE, resolvConf = '/etc/resolv.conf', now = Date.now } = options;
  const openChannel = () => new Channel({ timeout: 2 * SECOND, tries: 3 });
  let channel = openChannel();
  try {
    if (servers?.length) channel.setServers(servers);
  } catch {
    throw new HooklineError('BAD_SETTING', 'HOOKLINE_DNS_SERVERS must be IP addresses, each with an optional port');
  }
  const cache = new BoundedMap<string, { addresses: Promise<string[]>; until: number }>(CACHED_NAMES);
  const readSystem = () => ({
    hosts: readHosts(hostsFile),
    fullNames: readSearchRule(resolvConf),
    nameServers: readNameServers(resolvConf),
    readAt: now(),
  });
  let system = readSystem();

  async function ask(fullName: string) {
    const askingSix = channel.resolve6(fullName, { ttl: true }).catch(() => []);
    try {
      const four = await channel.resolve4(fullName, { ttl: true });
      return [...four, ...((await within(systemClock, IPV6_GRACE_MS, askingSix)) ?? [])];
    } catch (error) {
      const six = await askingSix;
      if (six.length === 0) throw error;
      return six;
    }
  }

  async function find(name: string): Promise<{ address: string; ttl?: number }[]> {
    const { nameServers, readAt } = system;
    if (now() - readAt >= SHORTEST_TTL_MS) system = readSystem();
    // A channel keeps the system's servers as they were when it was made.
    if (!servers?.length && system.nameServers !== nameServers) channel = openChannel();
    const local = /(^|\.)localhost\.?$/.test(name) ? ['127.0.0.1', '::1'] : system.hosts.get(name.replace(/\.$/, ''));
    if (local) return local.map((address) => ({ address }));
    let failure: unknown;
    for (const fullName of system.fullNames(name)) {
      try {
        const records = await ask(fullName);
        if (records.length > 0) return records;
      } catch (error) {
        // c-ares reports a socket that it could not open as a refusal. This throws the true cause, if it is ours.
        if (codeOf(error) === 'ECONNREFUSED') closeSync(openSync(devNull, 'r'));
        if (codeOf(error) === 'ETIMEOUT' || codeOf(error) === 'ECANCELLED') throw error;
        if (!isAbsent(error)) failure ??= error;
      }
    }
    throw failure ?? Object.assign(new Error(`${name} has no address`), { code: 'ENOTFOUND' });
  }

  function resolve(name: string) {
    const known = cache.get(name);
    if (known && now() < known.until) return known.addresses;
    const keepFor = (ms: number) => {
      entry.until = now() + Math.min(Math.max(ms, SHORTEST_TTL_MS), LONGEST_TTL_MS);
    };
    const addresses = find(name).then((records) => {
      keepFor(Math.min(...records.map(({ ttl = 0 }) => ttl * SECOND)));
      return records.map(({ address }) => address);
    });
    addresses.catch(() => keepFor(0));
    const entry = { addresses, until: Infinity };
    cache.set(name, entry);
    return addresses;
  }

  return Object.assign(resolve, { close: () => channel.cancel() });
}

const DNS_FAULTS: Record<string, string> = {
  ETIMEOUT: 'its name servers did not answer',
  ESERVFAIL: 'its name servers failed (SERVFAIL)',
  EREFUSED: 'the name server refused the question',
  ECONNREFUSED: 'no name server could be reached',
  EBADNAME: 'it is no valid name',
};

/** In words for history, where the error is one of DNS. */
export function dnsFailureOf(error: unknown, name: string): unknown {
  const fault = isAbsent(error) ? 'it has no address; check its spelling' : DNS_FAULTS[codeOf(error)];
  return fault ? new Failure('unreachable', `DNS could not resolve ${name}: ${fault}`) : error;
}
