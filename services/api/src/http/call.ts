import type { AnswerOf, ParamsOf, ParsedBody, ParsedQuery, Route, RouteName, Routes } from '@hookline/wire';
import type { FastifyRequest } from 'fastify';
import type { Access } from '../access/access.ts';
import type { AuditTrail } from '../access/audit-trail.ts';
import type { TenantLimits } from '../access/tenant-limits.ts';
import type { ApiDeps } from '../deps.ts';

/** What the handlers share. */
export interface Context extends ApiDeps {
  audit: AuditTrail;
  tenantLimits: TenantLimits;
}

/** A request whose key may call the route, and whose input has passed the route's schemas. */
export interface Call<R extends Route> {
  access: Access;
  params: ParamsOf<R>;
  query: ParsedQuery<R>;
  body: R extends { takes: unknown } ? undefined : ParsedBody<R>;
  /** The body as it came. */
  bytes: Buffer;
  request: FastifyRequest;
}

/** An answer of any length, made as the client takes it. */
export interface Download {
  type: string;
  chunks: AsyncIterable<string>;
}

type Result<R extends Route> = R extends { streams: unknown } ? Download : AnswerOf<R>;

/** One for each route of the table, so that the compiler finds a route that nothing serves. */
export type Handlers = {
  [Name in RouteName]: (call: Call<Routes[Name]>) => Result<Routes[Name]> | Promise<Result<Routes[Name]>>;
};
export type SomeHandlers = Partial<Handlers>;
