import { createServer, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import type { NewWebhook } from '@hookline/wire';
import { signatureFault } from '../listen/verify.ts';
import { listen } from '../serve/listen.ts';

/** A sample customer's server, and the webhook that points to it. */
export interface SampleReceiver {
  name: string;
  webhook: Omit<NewWebhook, 'url'> & { description: string };
  answer(response: ServerResponse, attempt: number): void;
}

const json = (response: ServerResponse, status: number, body: object) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

const accept = (response: ServerResponse) =>
  void setTimeout(() => json(response, 200, { received: true }), 40 * Math.random());

const BAD_GATEWAY =
  '<html>\n<head><title>502 Bad Gateway</title></head>\n<body><h1>502 Bad Gateway</h1></body>\n</html>\n';

export const MAIN_RECEIVERS: SampleReceiver[] = [
  {
    name: 'good',
    webhook: { tenant: 'acme', description: 'Answers 200 at once', headers: { 'X-Api-Key': 'sample-key' } },
    answer: accept,
  },
  {
    name: 'flaky',
    webhook: { tenant: 'globex', events: ['sms.*', 'payment.*'], description: 'Fails twice, then accepts' },
    answer(response, attempt) {
      if (attempt === 1) json(response, 500, { error: 'could not get a database connection' });
      else if (attempt === 2) json(response, 503, { error: 'deploy in progress' });
      else accept(response);
    },
  },
  {
    name: 'dead',
    webhook: { tenant: 'initech', events: ['invoice.*'], description: 'Answers 502, always' },
    answer: (response) => response.writeHead(502, { 'content-type': 'text/html' }).end(BAD_GATEWAY),
  },
];

/** The other things that receivers do, for the dashboard to show. */
export const MORE_RECEIVERS: SampleReceiver[] = [
  {
    name: 'ledger',
    webhook: {
      tenant: 'acme',
      events: ['payment.*', 'invoice.paid'],
      rateLimit: 20,
      body: 'data',
      description: 'Takes the data alone, 20 a second',
    },
    answer: accept,
  },
  {
    name: 'slow',
    webhook: { tenant: 'umbrella', events: ['order.*'], maxConcurrency: 8, description: 'Too slow the first time' },
    answer: (response, attempt) => attempt > 1 && accept(response),
  },
  {
    name: 'cut-off',
    webhook: { tenant: 'umbrella', events: ['customer.*'], description: 'Drops the first connection' },
    answer: (response, attempt) => (attempt > 1 ? accept(response) : response.destroy()),
  },
  {
    name: 'retired',
    webhook: { tenant: 'globex', events: ['customer.*'], description: 'Answers 410 Gone' },
    answer: (response) => json(response, 410, { error: 'this endpoint was retired' }),
  },
  {
    name: 'off',
    webhook: { tenant: 'hooli', enabled: false, description: 'Switched off by its owner' },
    answer: accept,
  },
  {
    name: 'pager',
    webhook: { tenant: 'hookline', description: "Gets Hookline's own alerts" },
    answer: accept,
  },
];

/** One loopback server with a path for each receiver. Each checks the signature first, as a real one should. */
export async function startReceivers(receivers: readonly SampleReceiver[], secrets: ReadonlyMap<string, string>) {
  const server = createServer(async (request, response) => {
    const receiver = receivers.find(({ name }) => request.url === `/${name}`);
    const body = await buffer(request).catch(() => undefined);
    if (!receiver || !body) return json(response, 404, { error: 'no such receiver' });
    const secret = secrets.get(receiver.name);
    const error = signatureFault(request.headers, body, secret ? [secret] : []);
    return error
      ? json(response, 401, { error })
      : receiver.answer(response, Number(request.headers['hookline-attempt']));
  });
  const url = await listen(server, { host: '127.0.0.1', port: 0 }, 'nothing: it is chosen by the system');
  return { url, close: () => server.close().closeAllConnections() };
}
