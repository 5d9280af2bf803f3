import type { IncomingMessage, ServerResponse } from 'node:http';
import { HOUR, type Service } from '@hookline/core';
import Fastify from 'fastify';
import { AuditTrail } from './access/audit-trail.ts';
import { ADMIN, authenticator } from './access/authenticate.ts';
import { TenantLimits } from './access/tenant-limits.ts';
import { deadLetterHandlers } from './deliveries/dead-letters.ts';
import { deliveryHandlers } from './deliveries/deliveries.ts';
import { deliveryExportHandlers } from './deliveries/export.ts';
import type { ApiDeps } from './deps.ts';
import { eventHandlers } from './events/events.ts';
import { invalidRecordHandlers } from './events/invalid-records.ts';
import { publishHandlers } from './events/publish.ts';
import type { Context, Handlers } from './http/call.ts';
import { serveDashboard } from './http/dashboard.ts';
import { openApiDocument } from './http/openapi.ts';
import { problemSender } from './http/problem.ts';
import { serveRoutes } from './http/serve-routes.ts';
import { figureHandlers } from './insight/figures.ts';
import { queryHandlers } from './insight/queries.ts';
import { statusHandlers } from './insight/status.ts';
import { keyHandlers } from './keys/keys.ts';
import { linkHandlers, makeLink } from './keys/links.ts';
import { replayHandlers } from './replays/replays.ts';
import { ruleHandlers } from './rules/rules.ts';
import { testSendHandlers } from './webhooks/test-send.ts';
import { transferHandlers } from './webhooks/transfer.ts';
import { webhookHandlers } from './webhooks/webhooks.ts';

export interface Api extends Service {
  /** Answers `/api`, `/openapi.json` and the dashboard. The caller owns the server, and closes it before `stop`. */
  handle(request: IncomingMessage, response: ServerResponse): void;
  /** A link that opens the dashboard at this origin as an admin, for an hour. */
  signInLink(origin: string): Promise<string>;
}

/** A tenant of 255 characters, each of four bytes and percent-encoded. */
const LONGEST_PARAMETER = 255 * 4 * 3;

export async function startApi(deps: ApiDeps): Promise<Api> {
  const context: Context = { ...deps, audit: new AuditTrail(deps), tenantLimits: new TenantLimits(deps) };
  const handlers: Handlers = {
    ...webhookHandlers(context),
    ...testSendHandlers(context),
    ...transferHandlers(context),
    ...publishHandlers(context),
    ...eventHandlers(context),
    ...invalidRecordHandlers(context),
    ...deliveryHandlers(context),
    ...deliveryExportHandlers(context),
    ...deadLetterHandlers(context),
    ...replayHandlers(context),
    ...ruleHandlers(context),
    ...keyHandlers(context),
    ...linkHandlers(context),
    ...statusHandlers(context),
    ...figureHandlers(context),
    ...queryHandlers(context),
  };

  const sendProblem = problemSender(deps.logger);
  const app = Fastify({
    routerOptions: { maxParamLength: LONGEST_PARAMETER, ignoreTrailingSlash: true },
    frameworkErrors: sendProblem,
  });
  app.setErrorHandler(sendProblem);
  serveRoutes(app, handlers, { ...deps, authenticate: authenticator(deps) });
  let document: object | undefined;
  app.get('/openapi.json', async () => (document ??= openApiDocument(deps.version)));
  serveDashboard(app, deps.dashboardDir);
  await app.ready();

  return {
    handle: app.routing,
    signInLink: async (origin) => (await makeLink(context, ADMIN, { origin, lifetimeMs: HOUR })).url,
    trouble: () => undefined,
    async stop() {
      await app.close();
      await context.audit.stop();
    },
  };
}
