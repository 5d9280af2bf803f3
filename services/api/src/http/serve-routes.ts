import { Readable } from 'node:stream';
import { limits } from '@hookline/core';
import { type Route, type RouteName, routes } from '@hookline/wire';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Access } from '../access/access.ts';
import type { Authenticate } from '../access/authenticate.ts';
import type { ApiDeps } from '../deps.ts';
import type { Download, Handlers } from './call.ts';
import { checked, jsonOf } from './input.ts';
import { Problem } from './problem.ts';

declare module 'fastify' {
  interface FastifyRequest {
    access: Access;
  }
}

const MB = 1024 * 1024;
const NO_BYTES = Buffer.alloc(0);
const NO_FIELDS = z.strictObject({});

type Deps = Pick<ApiDeps, 'registry' | 'maxEventBytes'> & { authenticate: Authenticate };

/** Every call goes the same way: its key, its scope, and only then its body, its schemas and its handler. */
export function serveRoutes(app: FastifyInstance, handlers: Handlers, deps: Deps): void {
  // Whatever type a client names, the bytes reach the handler as they came.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes));
  app.decorateRequest('access');

  const bodyLimits: Partial<Record<RouteName, number>> = {
    publish: limits.requestBytes,
    importWebhooks: 128 * MB,
    testWebhook: deps.maxEventBytes + MB,
  };

  for (const [name, route] of Object.entries(routes) as [RouteName, Route][]) {
    app.route({
      method: route.method,
      url: route.path.replace(/\{(\w+)\}/g, ':$1'),
      exposeHeadRoute: false,
      bodyLimit: bodyLimits[name] ?? MB,
      async onRequest(request) {
        const key = await deps.authenticate(request.headers.authorization, { needsConfig: name !== 'publish' });
        request.access = Access.to(route, key, deps.registry);
      },
      handler: answerer(route, handlers[name] as (call: object) => unknown),
    });
  }

  app.all('/api/*', {
    onRequest: async (request) => void (await deps.authenticate(request.headers.authorization, { needsConfig: false })),
    handler({ method, url }) {
      throw new Problem(404, `there is no call ${method} ${url.split('?')[0]}; /openapi.json lists them`);
    },
  });
}

function answerer(route: Route, handler: (call: object) => unknown) {
  // A dry run's 200 is the only second status that a route has.
  const status = Math.max(...Object.keys(route.answers).map(Number));
  const takesJson = route.method !== 'GET' && !route.takes;

  return async (request: FastifyRequest, reply: FastifyReply) => {
    const { access, params, headers } = request;
    if (headers['content-encoding'] !== undefined && headers['content-encoding'] !== 'identity') {
      throw new Problem(415, 'a compressed request is not accepted; send it without content-encoding');
    }
    const bytes = (request.body as Buffer | undefined) ?? NO_BYTES;
    const query = route.query || request.url.includes('?') ? checked(route.query ?? NO_FIELDS, request.query) : {};
    const body = takesJson ? checked(route.body ?? NO_FIELDS, jsonOf(bytes)) : undefined;
    const result = await handler({ access, params, query, body, bytes, request });

    if (!route.takes) reply.header('cache-control', 'no-store');
    if (!route.streams)
      return reply.code((body as { dryRun?: boolean } | undefined)?.dryRun ? 200 : status).send(result);
    const { type, chunks } = result as Download;
    return reply.type(`${type}; charset=utf-8`).send(Readable.from(chunks, { objectMode: false }));
  };
}
