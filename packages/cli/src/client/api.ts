import type { IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { MINUTE } from '@hookline/core/duration';
import {
  type AnswerOf,
  type BodyOf,
  type Problem,
  type QueryOf,
  type RouteName,
  type Routes,
  routes,
} from '@hookline/wire';
import { Failure } from '../program/failure.ts';

const SILENCE_LIMIT_MS = 10 * MINUTE;

export interface Call<Name extends RouteName> {
  /** What stands in the braces of the route's path. */
  id?: string;
  query?: QueryOf<Routes[Name]>;
  body?: BodyOf<Routes[Name]>;
  /** Sent as they are, in place of `body`. */
  bytes?: { type: string; content: Buffer };
}

/** The API refused a call. */
export class ApiFailure extends Failure {
  constructor(readonly problem: Problem) {
    const others = (problem.errors ?? [])
      .map(({ detail }) => detail)
      .filter((detail) => !problem.detail.includes(detail));
    super(problem.detail, others);
  }
}

/** Hookline's HTTP API, by the names of its routes. */
export class Api {
  constructor(
    readonly url: URL,
    private readonly key: string | undefined,
  ) {}

  async call<Name extends RouteName>(name: Name, call: Call<Name> = {}): Promise<AnswerOf<Routes[Name]>> {
    const response = await this.open(name, call);
    const reading = response.statusCode === 204 ? text(response).then(() => undefined) : json(response);
    return (await reading.catch(() => {
      throw new Failure(`The answer from ${this.url.origin} broke off or is not JSON. Is that Hookline's address?`);
    })) as AnswerOf<Routes[Name]>;
  }

  /** The successful answer, as a stream. */
  async open<Name extends RouteName>(name: Name, call: Call<Name> = {}): Promise<IncomingMessage> {
    const response = await this.request(name, call).catch((error: NodeJS.ErrnoException) => {
      const advice = 'Start it with "hookline serve", or say where it is with --url or HOOKLINE_URL.';
      throw new Failure(`Cannot reach Hookline at ${this.url.origin}: ${error.message || error.code}. ${advice}`);
    });
    const status = response.statusCode ?? 0;
    if (status < 300) return response;
    const problem = (await json(response).catch(() => undefined)) as Problem | undefined;
    if (status === 401) {
      const found = this.key ? 'refused the key' : 'needs a key, and none was found in the data folder';
      throw new Failure(
        `Hookline at ${this.url.origin} ${found}. Give one with --api-key or HOOKLINE_API_KEY, or name that server's folder with --data-dir.`,
      );
    }
    if (typeof problem?.detail === 'string') throw new ApiFailure(problem);
    throw new Failure(`${this.url.origin} answered ${status} ${response.statusMessage}. Is that Hookline's address?`);
  }

  private async request<Name extends RouteName>(name: Name, { id = '', query, body, bytes }: Call<Name>) {
    const { request } = this.url.protocol === 'https:' ? await import('node:https') : await import('node:http');
    const { method, path } = routes[name];
    const fields = Object.entries(query ?? {}).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(fields.map(([field, value]): [string, string] => [field, String(value)]));
    const sent = bytes ?? (body && { type: 'application/json', content: JSON.stringify(body) });
    const options = {
      method,
      path: `${this.url.pathname.replace(/\/+$/, '')}${path.replace(/{\w+}/, () => encodeURIComponent(id.trim()))}?${search}`,
      headers: { ...(this.key && { authorization: `Bearer ${this.key}` }), ...(sent && { 'content-type': sent.type }) },
      timeout: SILENCE_LIMIT_MS,
    };
    return new Promise<IncomingMessage>((resolve, reject) => {
      const outgoing = request(this.url, options, resolve).on('error', reject);
      outgoing.on('timeout', () => outgoing.destroy(new Error('it does not answer'))).end(sent?.content);
    });
  }
}
