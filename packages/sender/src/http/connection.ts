import type { Socket } from 'node:net';
import { limits, MINUTE, type OutgoingRequest, SECOND } from '@hookline/core';
import { Client, type Dispatcher } from 'undici';
import { type Link, linkOf } from '../chain.ts';
import { Failure } from '../failure.ts';
import type { Route } from '../routes.ts';
import { InterimAnswers } from './interim-answers.ts';

/** Hears one answer. `onEnd` comes once and last, with an error unless the answer was whole. */
export interface AnswerListener {
  onHead(status: number, rawHeaders: Buffer[]): void;
  onBody(chunk: Buffer): void;
  onEnd(error?: Error): void;
}

/** An answer up to this size is read to its end, so that the socket can serve again. A longer one is hung up on. */
const MOST_ANSWER_BYTES = 4 * limits.answerHeaderBytes;
const IDLE_MS = 30 * SECOND;
/** So that a change in DNS reaches a socket that is never idle. */
const LIFETIME_MS = 5 * MINUTE;

const CLIENT_OPTIONS: Client.Options = {
  maxHeaderSize: limits.answerHeaderBytes + 1,
  headersTimeout: 0,
  bodyTimeout: 0,
  keepAliveTimeout: IDLE_MS,
  keepAliveMaxTimeout: IDLE_MS,
  keepAliveTimeoutThreshold: SECOND,
};

/**
 * One open socket, with an undici client that lives and dies with it and carries one request at a time.
 * It is its own dispatch handler, in the raw form: the newer form parses headers and trailers for every request.
 */
export class Connection implements Dispatcher.DispatchHandler {
  /** Among the idle ones. */
  readonly link: Link<Connection> = linkOf(this);
  requests = 0;
  /** Of the current request. */
  written = false;
  answerBytes = 0;
  private listener: AnswerListener | undefined;
  private readonly client: Client;
  private readonly interim = new InterimAnswers();
  private readonly retiresAt = performance.now() + LIFETIME_MS;

  constructor(
    readonly route: Route,
    private readonly socket: Socket,
  ) {
    const read = socket.read.bind(socket);
    socket.read = (size) => this.inspect(read(size));
    this.client = new Client(route.origin, {
      ...CLIENT_OPTIONS,
      // undici asks again only after this socket has closed. It cannot take the answer in the same tick.
      connect: (_, done) =>
        queueMicrotask(() =>
          socket.destroyed ? done(Object.assign(new Error('closed'), { code: 'EPIPE' }), null) : done(null, socket),
        ),
    });
  }

  /** A receiver may answer before it has read the request. The next one must not queue behind those bytes. */
  isUsable(now: number): boolean {
    return !this.socket.destroyed && this.socket.writableLength === 0 && now < this.retiresAt;
  }

  post(path: string, { headers, body }: OutgoingRequest, listener: AnswerListener): void {
    this.listener = listener;
    this.requests++;
    this.written = false;
    this.answerBytes = 0;
    this.interim.expectAnswer();
    this.client.dispatch({ method: 'POST', path, headers, body, blocking: false }, this);
  }

  /** The listener hears nothing more. */
  destroy(): void {
    this.listener = undefined;
    this.socket.destroy();
  }

  private inspect(chunk: Buffer | null): Buffer | null {
    if (chunk === null) return null;
    if (this.answerBytes > MOST_ANSWER_BYTES) {
      const sent = `${this.route.origin.host} sent ${MOST_ANSWER_BYTES / 1024} KB without a final status`;
      this.end(new Failure('unreachable', sent));
      this.destroy();
      return null;
    }
    this.answerBytes += chunk.length;
    this.interim.mend(chunk);
    return chunk;
  }

  onConnect(): void {
    this.written = true;
  }

  onHeaders(status: number, rawHeaders: Buffer[]): boolean {
    if (status >= 200) this.listener?.onHead(status, rawHeaders);
    return true;
  }

  onData(chunk: Buffer): boolean {
    this.listener?.onBody(chunk);
    return true;
  }

  onComplete(): void {
    this.end();
  }

  onError(error: Error): void {
    this.end(error);
  }

  private end(error?: Error): void {
    const { listener } = this;
    this.listener = undefined;
    listener?.onEnd(error);
  }
}
