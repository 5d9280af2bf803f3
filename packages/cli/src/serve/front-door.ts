import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { every, messageOf, SECOND, systemClock, within } from '@hookline/core';
import type { Registry } from 'prom-client';
import { type Health, isReady } from './health.ts';
import { listen } from './listen.ts';

type Handler = (request: IncomingMessage, response: ServerResponse) => void;

/** Longer than load balancers keep an idle connection, so that it is never ours that closes under a request. */
const KEEP_ALIVE_MS = 72 * SECOND;
const WAIT_FOR_API_MS = 3 * SECOND;
const DRAIN_MS = 10 * SECOND;

/** The process's one port. It answers health and metrics from the first moment, and hands the rest to the API. */
export class FrontDoor {
  readonly #server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    this.#route(request, response).catch((error) => problem(response, 500, messageOf(error)));
  });
  #api: Handler | undefined;
  #apiArrived = () => {};
  readonly #apiArrival = new Promise<void>((resolve) => {
    this.#apiArrived = resolve;
  });

  constructor(private readonly parts: { health: Health; metrics: Registry; hasApi: boolean }) {}

  open = (address: { host: string; port: number }) => listen(this.#server, address, 'HOOKLINE_PORT or HOOKLINE_HOST');

  admit(api: Handler): void {
    this.#api = api;
    this.#apiArrived();
  }

  /** Takes no more connections, and lets the requests in hand finish. */
  async close(): Promise<void> {
    const closed = once(this.#server.close(), 'close');
    const stopSweeping = every(systemClock, 20, () => this.#server.closeIdleConnections());
    await within(systemClock, DRAIN_MS, closed);
    stopSweeping();
    this.#server.closeAllConnections();
  }

  async #route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { health, metrics, hasApi } = this.parts;
    if (health.phase === 'stopping') response.setHeader('connection', 'close');
    const path = request.method === 'GET' || request.method === 'HEAD' ? request.url?.split('?', 1)[0] : undefined;
    if (path === '/healthz') return sendJson(response, 200, { status: 'ok' });
    if (path === '/metrics') return send(response, 200, metrics.contentType, await metrics.metrics());
    if (path === '/readyz') {
      const readiness = health.readiness();
      return sendJson(response, isReady(readiness) ? 200 : 503, readiness);
    }
    if (!hasApi)
      return problem(response, 404, 'This process has no api role: it answers /healthz, /readyz and /metrics.');

    // A start that is going well takes less time than a client would to try again.
    const isComing = !this.#api && health.readiness().troubles.length === 0;
    if (isComing) await within(systemClock, WAIT_FOR_API_MS, this.#apiArrival);
    if (this.#api) return this.#api(request, response);
    response.setHeader('retry-after', '1');
    problem(response, 503, ['Hookline is starting', ...health.readiness().troubles].join('; '));
  }
}

function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { 'content-type': type, 'cache-control': 'no-store' }).end(body);
}

const sendJson = (response: ServerResponse, status: number, body: object, type = 'application/json') =>
  send(response, status, type, JSON.stringify(body));

const problem = (response: ServerResponse, status: number, detail: string) =>
  sendJson(
    response,
    status,
    { type: 'about:blank', title: STATUS_CODES[status], status, detail },
    'application/problem+json',
  );
