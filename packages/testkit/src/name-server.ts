import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import packet from 'dns-packet';

const SERVFAIL = 2;
const NXDOMAIN = 3;

/** A loopback DNS server. `zone` gives a name's addresses, `stall`, `fail`, or nothing for a name that does not exist. */
export async function startNameServer(
  zone: (name: string, type: string) => string[] | 'stall' | 'fail' | undefined,
  ttl = 60,
) {
  const socket = createSocket('udp4');
  /** Each name that was asked for its IPv4 addresses. */
  const asked: string[] = [];
  socket.on('message', (message, from) => {
    const { id, questions } = packet.decode(message);
    const [{ name, type }] = questions;
    if (type === 'A') asked.push(name);
    const found = zone(name, type);
    if (found === 'stall') return;
    const addresses = Array.isArray(found) ? found.filter((address) => isIPv6(address) === (type === 'AAAA')) : [];
    const flags = packet.RECURSION_AVAILABLE | (found === 'fail' ? SERVFAIL : found ? 0 : NXDOMAIN);
    const answers = addresses.map((data) => ({ name, type, ttl, data }));
    socket.send(packet.encode({ type: 'response', id, flags, questions, answers }), from.port, from.address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return { address: `127.0.0.1:${socket.address().port}`, asked, close: () => void socket.close() };
}
