import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { isIP, type Socket } from 'node:net';
import { HooklineError, splitCredentials } from '@hookline/core';
import { dnsFailureOf, type Resolver } from '../dns/resolver.ts';
import { Failure, failureOf } from '../failure.ts';
import { hostOf, portOf } from '../url-parts.ts';
import type { Opening } from './opening.ts';
import { type Dial, dialDirectly, endpointOf, inDialOrder, race } from './race.ts';
import type { Handshake, TlsPeer } from './tls.ts';

/**
 * Dials through an HTTP proxy with `CONNECT`. The proxy is given the address that the guard approved and never a name,
 * which it might resolve to another. A proxy that is down is the operator's trouble, and uses no attempt.
 */
export function dialThrough(proxyUrl: string, resolver: Resolver, handshake: Handshake): Dial {
  const url = URL.canParse(proxyUrl) ? new URL(proxyUrl) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new HooklineError('BAD_SETTING', 'HOOKLINE_PROXY_URL must be like http://user:password@proxy.example:3128');
  }
  const { authorization } = splitCredentials(proxyUrl);
  const proxy: TlsPeer = { host: hostOf(url) };
  const port = portOf(url);
  const secure = url.protocol === 'https:';
  const name = `the proxy at ${url.host} (HOOKLINE_PROXY_URL)`;

  async function reachProxy(opening: Opening): Promise<Socket> {
    const reaching = () => opening.enter(`connecting to ${name}`, true);
    try {
      reaching();
      const addresses = isIP(proxy.host) ? [proxy.host] : await resolver(proxy.host);
      const { socket } = await race(inDialOrder(addresses), port, opening, (...to) => {
        const dialling = dialDirectly(...to);
        reaching();
        return dialling;
      });
      return secure ? await handshake(socket, proxy, opening) : socket;
    } catch (error) {
      const { message } = failureOf(dnsFailureOf(error, proxy.host), proxy.host);
      throw new Failure('shortage', `${name} cannot be reached: ${message}`);
    }
  }

  return async (address, receiverPort, opening) => {
    const socket = await reachProxy(opening);
    const endpoint = endpointOf(address, receiverPort);
    opening.enter(`waiting for the proxy to connect to ${endpoint}`);
    const headers = {
      host: endpoint,
      connection: 'keep-alive',
      ...(authorization && { 'proxy-authorization': authorization }),
    };
    const asking = request({ method: 'CONNECT', path: endpoint, headers, createConnection: () => socket }).end();
    const [{ statusCode = 0, statusMessage }] = (await once(asking, 'connect').catch((error) => {
      throw failureOf(error, `the proxy, asked for ${endpoint},`);
    })) as [IncomingMessage];
    if (statusCode === 407) throw new Failure('shortage', `${name} refused Hookline's credentials (407)`);
    if (statusCode >= 200 && statusCode <= 299) return socket;
    throw new Failure('unreachable', `the proxy did not connect to ${endpoint}: ${statusCode} ${statusMessage}`);
  };
}
