import { isIP, type Socket } from 'node:net';
import { dnsFailureOf, type Resolver } from '../dns/resolver.ts';
import { Failure, failureOf } from '../failure.ts';
import type { Guard } from '../guard/guard.ts';
import type { Route } from '../routes.ts';
import type { Opening } from './opening.ts';
import { dialThrough } from './proxy.ts';
import { dialDirectly, inDialOrder, race } from './race.ts';
import { createHandshake } from './tls.ts';

/** Rejects with a `Failure`. */
export type Connector = (route: Route, tenant: string, opening: Opening) => Promise<Socket>;

/** DNS, the guard, TCP, TLS. Only addresses that the guard approved are dialled, so a second look-up cannot differ. */
export function createConnector(options: {
  guard: Guard;
  resolver: Resolver;
  proxyUrl?: string;
  extraCa?: string;
}): Connector {
  const { guard, resolver, proxyUrl } = options;
  const handshake = createHandshake(options.extraCa);
  const dial = proxyUrl ? dialThrough(proxyUrl, resolver, handshake) : dialDirectly;

  async function allowedAddresses({ host, secure }: Route, tenant: string): Promise<string[]> {
    const addresses = isIP(host) ? [host] : await resolver(host);
    const refusals = addresses.map((address) => guard.addressRefusal(address, tenant, secure));
    const allowed = addresses.filter((_, index) => refusals[index] === undefined);
    if (allowed.length > 0) return allowed;
    throw new Failure('unreachable', `${host} is not allowed: ${refusals[0] ?? 'it has no address'}`);
  }

  return async (route, tenant, opening) => {
    try {
      opening.enter(`resolving ${route.host} in DNS`);
      const addresses = inDialOrder(await allowedAddresses(route, tenant), route.lastGood);
      const { socket, address } = await race(addresses, route.port, opening, dial);
      // An address that accepts connections and then fails its handshake does not keep its place at the front.
      route.lastGood = undefined;
      const ready = route.secure ? await handshake(socket, route, opening) : socket;
      route.lastGood = address;
      return ready;
    } catch (error) {
      opening.destroy();
      throw failureOf(dnsFailureOf(error, route.host), route.host);
    }
  };
}
