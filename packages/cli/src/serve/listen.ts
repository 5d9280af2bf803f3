import { once } from 'node:events';
import type { Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { HooklineError, messageOf } from '@hookline/core/ports/service';

const EVERY_INTERFACE: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** Resolves with the URL at which this machine reaches the server. `setWith` names what changes the address. */
export async function listen(server: Server, { host, port }: { host: string; port: number }, setWith: string) {
  await once(server.listen({ host, port }), 'listening').catch((error: NodeJS.ErrnoException) => {
    const why = error.code === 'EADDRINUSE' ? 'the port is in use by another process' : messageOf(error);
    throw new HooklineError(
      'CANNOT_LISTEN',
      `Cannot listen on ${host}:${port}: ${why}. Choose another with ${setWith}.`,
    );
  });
  const reached = EVERY_INTERFACE[host] ?? host;
  return `http://${isIPv6(reached) ? `[${reached}]` : reached}:${(server.address() as AddressInfo).port}`;
}
