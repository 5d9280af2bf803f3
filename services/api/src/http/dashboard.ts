import { sep } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { Problem } from './problem.ts';

const SECURITY_HEADERS = new Map([
  [
    'content-security-policy',
    [
      "default-src 'none'",
      ...['script', 'style', 'img', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
      ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
    ].join('; '),
  ],
  ['cross-origin-opener-policy', 'same-origin'],
  ['referrer-policy', 'no-referrer'],
  ['x-content-type-options', 'nosniff'],
]);

/** Serves the built files, and the page itself for every path that the dashboard routes in the browser. */
export function serveDashboard(app: FastifyInstance, root: string | undefined): void {
  if (root !== undefined) {
    app.register(fastifyStatic, {
      root,
      cacheControl: false,
      setHeaders(response, path) {
        for (const [name, value] of SECURITY_HEADERS) response.setHeader(name, value);
        // The name of an asset holds a hash of its content.
        const immutable = path.includes(`${sep}assets${sep}`, root.length - 1);
        response.setHeader('cache-control', immutable ? 'public, max-age=31536000, immutable' : 'no-cache');
      },
    });
  }
  app.setNotFoundHandler(({ method, url }, reply) => {
    const isPage = (method === 'GET' || method === 'HEAD') && !/^\/(api|assets)\b/.test(url);
    if (root !== undefined && isPage) return reply.sendFile('index.html');
    throw new Problem(404, `there is nothing at ${method} ${url.split('?')[0]}; the API is under /api/v1`);
  });
}
