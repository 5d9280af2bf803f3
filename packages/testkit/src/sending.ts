import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { createGuard, createSender, parseAllowNetworks } from '@hookline/sender';
import { startReceiver } from './receiver.ts';

/** Senders and servers for one test file, all closed after each test. Every name resolves to 127.0.0.1 by default. */
export function sendingKit() {
  const opened = [];
  afterEach(() => Promise.all(opened.splice(0).map((thing) => thing.close())));
  const keep = (thing) => {
    opened.push(thing);
    return thing;
  };

  return {
    keep,
    receiver: async (...options) => keep(await startReceiver(...options)),

    sender({ allow = '127.0.0.0/8, ::1', ...options } = {}) {
      const guard = createGuard({ allowNetworks: parseAllowNetworks(allow) });
      const sender = keep(createSender({ timeoutMs: 30_000, guard, resolver: async () => ['127.0.0.1'], ...options }));
      const post = (url, more = {}) =>
        sender.send({ url, tenant: 'default', headers: {}, body: Buffer.from('{}'), ...more });
      return { ...sender, post };
    },

    /** A `CONNECT` proxy that tunnels to loopback ports only, or answers with the status line `refusal`. */
    async proxy({ refusal, ...options } = {}) {
      const { server, port, sockets } = keep(await startReceiver(405, options));
      const tunnels = [];
      server.on('connect', ({ url, headers }, socket) => {
        tunnels.push({ to: url, authorization: headers['proxy-authorization'] });
        if (refusal) return socket.end(`HTTP/1.1 ${refusal}\r\n\r\n`);
        socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
        const onward = connect(Number(url.split(':').at(-1)), '127.0.0.1');
        socket.on('error', () => onward.destroy()).pipe(onward);
        onward.on('error', () => socket.destroy()).pipe(socket);
      });
      return { tunnels, sockets, url: `${options.tls ? 'https' : 'http'}://us%40er:p%3Ass@proxy.test:${port}` };
    },

    /** A TCP server for answers that Node's HTTP server would not give. `onData` gets a count for each connection. */
    async rawServer(onData: (socket: Socket, count: number) => void) {
      const sockets = new Set<Socket>();
      const server = createServer({ noDelay: true }, (socket) => {
        let count = 0;
        sockets.add(socket.on('error', () => socket.destroy()).on('data', () => onData(socket, ++count)));
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const { port } = server.address();
      const close = () => {
        server.close();
        for (const socket of sockets) socket.destroy();
      };
      return keep({ port, url: `http://127.0.0.1:${port}/`, sockets, close });
    },
  };
}
