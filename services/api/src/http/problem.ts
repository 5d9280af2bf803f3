import { STATUS_CODES } from 'node:http';
import { HooklineError, type Logger, messageOf } from '@hookline/core';
import type { HistoryErrorCode } from '@hookline/history';
import { Refusal } from '@hookline/registry';
import type { Problem as ProblemDocument } from '@hookline/wire';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';

type Particulars = Pick<ProblemDocument, 'field' | 'line' | 'errors'> & { retryAfterSeconds?: number };

/** Ends a request with an RFC 9457 problem document. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly particulars: Particulars = {},
  ) {
    super(detail);
  }

  atLine(line: number): Problem {
    return new Problem(this.status, `line ${line}: ${this.message}`, { ...this.particulars, line });
  }
}

/** `fault` ends a sentence that starts with the field's name. */
export const badField = (field: string, fault: string, status = 400) =>
  new Problem(status, `"${field}" ${fault}`, { field });

export const notFound = (kind: string, id: string) => new Problem(404, `there is no ${kind} "${id}"`);

export const unavailable = (detail: string) => new Problem(503, detail, { retryAfterSeconds: 1 });

/** The failures of history that are not for an operator to mend. */
const HISTORY_FAULTS: Record<string, { status: number } & Particulars> = {
  HISTORY_BUSY: { status: 429, retryAfterSeconds: 1 },
  BAD_CURSOR: { status: 400, field: 'cursor' },
  SQL_REFUSED: { status: 400, field: 'query' },
  SQL_FAILED: { status: 400, field: 'query' },
  QUERY_LIMIT: { status: 400 },
} satisfies Partial<Record<HistoryErrorCode, object>>;

/** `undefined` for an error that nothing expects, which is a bug. */
function problemOf(error: unknown, request: FastifyRequest): Problem | undefined {
  if (error instanceof Problem) return error;
  if (error instanceof Refusal) return new Problem(error.status, error.message, { field: error.field });
  if (error instanceof HooklineError) {
    const fault = HISTORY_FAULTS[error.code];
    if (fault === undefined) return unavailable(error.message);
    const { status, ...particulars } = fault;
    return new Problem(status, error.message, particulars);
  }
  const { statusCode = 500, message } = error as FastifyError;
  if (statusCode === 413) {
    return new Problem(413, `the request is larger than the limit of ${request.routeOptions.bodyLimit} bytes`);
  }
  return statusCode < 500 ? new Problem(statusCode, message) : undefined;
}

export function problemSender(logger: Logger) {
  return (error: unknown, request: FastifyRequest, reply: FastifyReply): void => {
    let problem = problemOf(error, request);
    if (problem === undefined) {
      logger.error({ err: error, route: request.routeOptions.url }, `a request failed: ${messageOf(error)}`);
      problem = new Problem(500, "the request failed; the server's log says why");
    }
    const { status, message } = problem;
    // The cause of an outage names hosts and paths, which are for operators alone.
    const detail =
      status === 503 && !request.access?.seesTroubles ? 'Hookline cannot answer this now; ask again' : message;
    const { retryAfterSeconds, ...particulars } = problem.particulars;
    if (retryAfterSeconds) reply.header('retry-after', retryAfterSeconds);
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    // Closing the socket under a client that is still sending would show it a reset instead of this answer.
    if (status === 413) reply.removeHeader('connection');
    reply
      .code(status)
      .type('application/problem+json')
      .send({ type: 'about:blank', title: STATUS_CODES[status], status, detail, ...particulars });
  };
}
