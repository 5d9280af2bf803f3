import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { limits } from '@hookline/core/limits';
import { connect } from '../client/connect.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { listen as listenOn } from '../serve/listen.ts';
import { stopSignal, whenAborted } from '../serve/signals.ts';
import { colors, paint } from '../terminal/colors.ts';
import { inert, inertLines } from '../terminal/inert.ts';
import { note, PROGRAM, print, printJsonLine } from '../terminal/print.ts';
import { clockTime } from '../terminal/times.ts';
import { KnownSecrets } from './known-secrets.ts';
import { signatureFault } from './verify.ts';

interface Options extends CommonOptions {
  port?: number;
  host?: string;
  secret?: string;
  register?: true;
  tenant?: string;
  status?: number;
  fail?: true | string;
  delay?: number;
}

const DEFAULT_PORT = 8421;

export async function listen(options: Options): Promise<void> {
  const { port = DEFAULT_PORT, host = '127.0.0.1', secret, tenant = 'default' } = options;
  checkOptions(options);
  const stopped = whenAborted(stopSignal());
  const server = createServer((request, response) => void receive(request, response).catch(() => response.destroy()));
  const url = `${await listenOn(server, { host, port }, '--port')}/`;
  const known = new KnownSecrets(() => connect(options), new URL(url).port);

  async function receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (Number(request.headers['content-length']) > limits.requestBytes) return void response.writeHead(413).end();
    const { headers } = request;
    const body = await buffer(request);
    const fault = secret ? signatureFault(headers, body, [secret]) : await known.faultOf(headers, body);
    const status = secret && fault ? 401 : statusFor(options, Number(headers['hookline-attempt'] ?? 1));
    show(options, request, body, status, fault);
    if (options.delay) await delay(options.delay, undefined, { ref: false });
    response.writeHead(status).end();
  }

  try {
    const body = { url, tenant, secret, description: 'hookline listen' };
    const webhook = options.register && (await connect(options).call('createWebhook', { body }));
    if (options.json) note(`Listening at ${url}`);
    else print(`Listening at ${colors.cyan(url)}`, '', ...nextSteps(url, webhook), '');
    await stopped;
    if (webhook) await connect(options).call('deleteWebhook', { id: webhook.id });
  } finally {
    server.close().closeAllConnections();
  }
}

function checkOptions({ port = 0, status = 200, fail = true, secret }: Options): void {
  if (port > 65_535) throw new Failure('--port must be from 0 to 65535');
  if (status < 200 || status > 599) throw new Failure('--status must be from 200 to 599');
  if (fail !== true && !/^\d+$/.test(fail))
    throw new Failure('--fail takes a number of attempts; a status goes in --status');
  if (secret !== undefined && !/^whsec_[\w+/=]+$/.test(secret))
    throw new Failure('--secret must be whsec_ and then base64');
}

function statusFor({ fail, status }: Options, attempt: number): number {
  if (fail === undefined) return status ?? 200;
  return fail === true || attempt <= Number(fail) ? (status ?? 500) : 200;
}

function nextSteps(url: string, webhook?: { id: string; tenant: string }): string[] {
  const address = new URL(url).hostname.replace(/[[\]]/g, '');
  const network = /^(127\.|localhost$)/.test(address) ? '127.0.0.0/8' : address;
  const steps = webhook
    ? [`It is registered as ${webhook.id}, for the tenant ${inert(webhook.tenant)}, until you stop it.`]
    : [
        `Let the server reach it:  HOOKLINE_ALLOW_NETWORKS=${network} ${PROGRAM} serve`,
        `Register it:              ${PROGRAM} webhooks create ${url}`,
        `Send it an event:         echo '{"event":"hello.world","data":{}}' | ${PROGRAM} send -`,
      ];
  return steps.map((step) => `  ${step}`);
}

function show(
  options: Options,
  { method, url, headers }: IncomingMessage,
  body: Buffer,
  status: number,
  fault?: string,
) {
  const at = new Date().toISOString();
  if (options.json) {
    return printJsonLine({ at, method, path: url, headers, body: body.toString(), verified: !fault, fault, status });
  }
  const what = `${method} ${url} ${headers['webhook-id'] ?? ''} attempt ${headers['hookline-attempt'] ?? '-'}`;
  const verdict = fault ? colors.yellow(`unverified: ${fault}`) : colors.green('signature verified');
  const answered = paint(`answered ${status}`, status < 300 ? 'green' : 'red');
  print(`${colors.dim(clockTime(at))}  ${inert(what)}  ${verdict}  ${answered}`, inertLines(body.toString()), '');
}
