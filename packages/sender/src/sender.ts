import type { Answer, OutgoingRequest, Sender } from '@hookline/core';
import { capacityFor, descriptorLimit } from './capacity.ts';
import { createConnector } from './connecting/connector.ts';
import { Deadlines } from './deadlines.ts';
import { createResolver, type Resolver } from './dns/resolver.ts';
import { Exchange, type Shared } from './exchange.ts';
import { Failure } from './failure.ts';
import type { Guard } from './guard/guard.ts';
import { Pool } from './http/pool.ts';
import { createTargets, type Target } from './routes.ts';

export interface SenderOptions {
  /** One deadline over DNS, connecting, TLS and the answer. */
  timeoutMs: number;
  guard: Guard;
  /** An http or https proxy, with any credentials, that every request goes through. */
  proxyUrl?: string;
  /** PEM text of authorities to trust beside Node's own. */
  extraCa?: string;
  /** Name servers to ask instead of the system's. */
  dnsServers?: readonly string[];
  /** Replaces DNS, its cache and the hosts file. */
  resolver?: Resolver;
  /** The most sockets, idle ones included. By default it follows from the limit on file descriptors. */
  capacity?: number;
}

export interface ClosableSender extends Sender {
  /** Closes every socket. A request that is still open ends as a `shortage`, so it uses no attempt. */
  close(): Promise<void>;
}

const STOPPING = 'Hookline is stopping';

/** Every open request has a socket to itself, so none waits behind another. Throws a `HooklineError` for a bad option. */
export function createSender(options: SenderOptions): ClosableSender {
  const { guard, timeoutMs, capacity = capacityFor(descriptorLimit()) } = options;
  const resolver: Resolver & { close?(): void } = options.resolver ?? createResolver({ servers: options.dnsServers });
  const connect = createConnector({ ...options, resolver });
  const shared: Shared = { capacity, connect, pool: new Pool(), deadlines: new Deadlines(timeoutMs) };
  const { open } = shared.deadlines;
  const targetOf = createTargets();
  let closed = false;

  async function refuse(kind: Failure['kind'], reason: string): Promise<Answer> {
    return { kind, reason };
  }

  return {
    capacity,
    send(request: OutgoingRequest) {
      if (closed) return refuse('shortage', STOPPING);
      if (open.size >= capacity) return refuse('shortage', `all ${capacity} of Hookline's sockets are in use`);
      let target: Target;
      try {
        target = targetOf(request.url, guard.scopeOf(request.tenant));
      } catch {
        return refuse('unreachable', "the webhook's URL is not valid");
      }
      return new Promise((resolve) => new Exchange(shared, target, request, resolve).start());
    },
    async close() {
      closed = true;
      while (open.first) open.first.abandon(new Failure('shortage', STOPPING));
      shared.pool.shrinkTo(0);
      if (options.resolver === undefined) resolver.close?.();
    },
  };
}
