import { type Answer, formatDuration, limits, type OutgoingRequest, SECOND } from '@hookline/core';
import { type Link, linkOf } from './chain.ts';
import type { Connector } from './connecting/connector.ts';
import { Opening } from './connecting/opening.ts';
import type { Deadlines, Expiring } from './deadlines.ts';
import { codeOf, Failure, failureOf } from './failure.ts';
import type { AnswerListener, Connection } from './http/connection.ts';
import type { Pool } from './http/pool.ts';
import { storedBody, storedHeaders } from './http/stored-response.ts';
import type { Target } from './routes.ts';

/** What all of a sender's exchanges share. */
export interface Shared {
  capacity: number;
  pool: Pool;
  deadlines: Deadlines<Exchange>;
  connect: Connector;
}

/** A socket that the receiver had closed says so within a round trip. A later failure is that of the request. */
const STALE_WITHIN_MS = 2 * SECOND;
const CLOSED_CODES = new Set(['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE']);

/** One request, from the choice of a socket to its answer. It holds one socket at most, open or opening. */
export class Exchange implements AnswerListener, Expiring<Exchange> {
  readonly link: Link<Exchange> = linkOf(this);
  readonly startedAt = performance.now();
  private opening: Opening | undefined;
  private connection: Connection | undefined;
  private status = 0;
  private headers: Record<string, string> | undefined;
  private body: Buffer | undefined;

  constructor(
    private readonly shared: Shared,
    private readonly target: Target,
    private readonly request: OutgoingRequest,
    private readonly resolve: (answer: Answer) => void,
  ) {}

  start(): void {
    this.shared.deadlines.add(this);
    const idle = this.shared.pool.take(this.target.route, this.startedAt);
    if (idle) this.postOn(idle);
    else void this.postOnNewSocket();
  }

  private postOn(connection: Connection): void {
    this.connection = connection;
    connection.post(this.target.path, this.request, this);
  }

  private async postOnNewSocket(): Promise<void> {
    const { pool, capacity, deadlines, connect } = this.shared;
    const { route } = this.target;
    pool.shrinkTo(capacity - deadlines.open.size);
    const opening = new Opening();
    this.opening = opening;
    try {
      const socket = await connect(route, this.request.tenant, opening);
      if (opening.cancelled) return;
      this.opening = undefined;
      this.postOn(pool.adopt(route, socket));
    } catch (error) {
      const failure = failureOf(error, route.host);
      // Idle sockets are the one thing that we can give back.
      if (failure.kind === 'shortage') pool.shrinkTo(0);
      this.abandon(failure);
    }
  }

  onHead(status: number, rawHeaders: Buffer[]): void {
    this.status = status;
    this.headers = storedHeaders(rawHeaders);
  }

  onBody(chunk: Buffer): void {
    if (this.body === undefined) this.body = chunk;
    else if (this.body.length < limits.storedBodyBytes) this.body = Buffer.concat([this.body, chunk]);
  }

  onEnd(error?: Error): void {
    const connection = this.connection as Connection;
    if (this.wasStale(connection, error)) {
      connection.destroy();
      this.connection = this.headers = this.body = undefined;
      void this.postOnNewSocket();
    } else if (error) {
      this.abandon(failureOf(error, this.target.route.origin.host));
    } else {
      this.connection = undefined;
      this.shared.pool.release(connection);
      this.finish(this.response(this.headers as Record<string, string>));
    }
  }

  /** The receiver closed a kept-alive socket, silently or with a parting 408, as this request set out on it. */
  private wasStale(connection: Connection, error: Error | undefined): boolean {
    if (connection.requests === 1) return false;
    if (error && !connection.written) return true;
    const closed = error
      ? connection.answerBytes === 0 && CLOSED_CODES.has(codeOf(error))
      : this.status === 408 && this.headers?.connection?.toLowerCase() === 'close';
    return closed && performance.now() - this.startedAt < STALE_WITHIN_MS;
  }

  expire(): void {
    const stage = this.opening?.stage ?? 'waiting for an answer; the receiver should answer first and work afterwards';
    const reason = `timed out after ${formatDuration(this.shared.deadlines.timeoutMs)} ${stage}`;
    this.abandon(new Failure(this.opening?.waitsForUs ? 'shortage' : 'timeout', reason));
  }

  /** Hangs up. A status that has arrived stands, whatever became of the body. */
  abandon({ kind, message }: Failure): void {
    this.opening?.destroy();
    this.connection?.destroy();
    this.finish(this.headers ? this.response(this.headers) : { kind, reason: message });
  }

  private response(headers: Record<string, string>): Answer {
    return { kind: 'response', response: { status: this.status, headers, body: storedBody(this.body) } };
  }

  private finish(answer: Answer): void {
    this.shared.deadlines.open.remove(this.link);
    this.resolve(answer);
  }
}
