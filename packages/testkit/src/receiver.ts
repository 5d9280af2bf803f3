import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { eventually } from './eventually.ts';

export interface Received {
  method: string;
  /** With its query, as it was sent. */
  path: string;
  headers: Record<string, string>;
  body: Buffer;
  /** When it arrived, by `Date.now()`. */
  at: number;
  /** Counts connections from 1, so that a test can tell which requests shared one. */
  connection: number;
  /** What it was answered, once the answer is written. */
  status?: number;
}

/** A status, a whole answer, or `hang` for none. `manual` says that the responder writes to `response` itself. */
export type Reply =
  number | { status?: number; headers?: http.OutgoingHttpHeaders; body?: string | Buffer } | 'hang' | 'manual';
export type Responder = Reply | ((request: Received, response: http.ServerResponse) => Reply | Promise<Reply>);

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

const withoutQuery = (path: string) => path.replace(/\?.*/, '');

/** A loopback server that records every request. Wherever a method takes a path, the query is no part of it. */
export async function startReceiver(
  fallback: Responder = 200,
  { host = '127.0.0.1', port: wantedPort = 0, tls = undefined as https.ServerOptions | undefined } = {},
) {
  const requests: Received[] = [];
  const responders = new Map<string | undefined, Responder>([[undefined, fallback]]);
  const loads = new Map<string | undefined, { open: number; peak: number }>();
  const connectionOf = new WeakMap<object, number>();
  const sockets = { opened: 0, open: 0 };

  function countWhileOpen(path: string | undefined, response: http.ServerResponse) {
    const load = loads.get(path) ?? { open: 0, peak: 0 };
    loads.set(path, load);
    load.peak = Math.max(load.peak, ++load.open);
    response.once('close', () => load.open--);
  }

  async function reply(request: Received, response: http.ServerResponse) {
    const responder = responders.get(withoutQuery(request.path)) ?? responders.get(undefined);
    const given = typeof responder === 'function' ? await responder(request, response) : responder;
    if (given === 'hang' || given === 'manual') return;
    const { status = 200, headers = {}, body = '' } = typeof given === 'number' ? { status: given } : (given ?? {});
    request.status = status;
    response.statusCode = status;
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    response.end(body);
  }

  const server = tls ? https.createServer(tls) : http.createServer();
  server.keepAliveTimeout = 60_000;
  server.on(tls ? 'secureConnection' : 'connection', (socket) => {
    connectionOf.set(socket, ++sockets.opened);
    sockets.open++;
    socket.once('close', () => sockets.open--);
  });
  server.on('request', (incoming, response) => {
    const { method, url: path, headers, socket } = incoming;
    const at = Date.now();
    const chunks: Buffer[] = [];
    countWhileOpen(undefined, response);
    countWhileOpen(withoutQuery(path), response);
    incoming.on('data', (chunk) => chunks.push(chunk));
    incoming.on('end', () => {
      const request = { method, path, headers, body: Buffer.concat(chunks), at, connection: connectionOf.get(socket) };
      requests.push(request);
      void reply(request, response);
    });
  });
  await once(server.listen({ host, port: wantedPort, backlog: 4096 }), 'listening');
  const { port } = server.address();
  const origin = `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${port}`;
  const received = (path?: string) => requests.filter((one) => path === undefined || withoutQuery(one.path) === path);

  return {
    port,
    origin,
    server,
    sockets,
    /** Every request so far, in order of arrival. */
    requests,
    received,
    url: (path = '/') => origin + path,
    /** From now on, answers this path so. */
    on: (path: string, responder: Responder) => void responders.set(path, responder),
    /** From now on, answers so on every path that `on` has not named. */
    answer: (responder: Responder) => void responders.set(undefined, responder),
    /** The most requests that were unanswered at once, on one path or on all. */
    peakConcurrency: (path?: string) => loads.get(path)?.peak ?? 0,
    /** Waits until at least `count` requests have arrived, on one path or on all, and gives them. */
    waitFor: (count: number, path?: string, timeoutMs?: number): Promise<Received[]> =>
      eventually(
        () => {
          const found = received(path);
          if (found.length < count) throw new Error(`${found.length} of ${count} requests reached ${path ?? origin}`);
          return found;
        },
        { timeoutMs },
      ),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
