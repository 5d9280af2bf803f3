import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { MINUTE, SECOND } from '@hookline/core';
import type { KafkaOptions } from '../options.ts';
import { wholeAnswers } from '../protocol/answers.ts';
import { Conversation, type RawRequest } from '../protocol/kafkajs.ts';
import { type Address, type Answers, addressText } from '../protocol/messages.ts';
import { connectionFailure, PATIENCE_MS } from './failures.ts';

/** For the requests that carry records, which can be megabytes. */
const TRANSFER_MS = 15 * SECOND;
const HUNG_UP = 'it closed the connection; it is stopping, or expects other TLS or SASL settings';

interface Line {
  socket: net.Socket;
  conversation: Promise<Conversation>;
  /** Why the socket closed. kafkajs reports that as an error of its own, even as a wrong password. */
  lost?: Error;
}

/**
 * One socket to one broker, opened when a request needs it. A broker answers a socket's requests one at a time, so
 * whatever must not wait behind a long poll has a connection of its own. A failed or late request closes the socket.
 */
export class Connection {
  #line: Line | undefined;

  constructor(
    readonly address: Address,
    private readonly options: KafkaOptions,
    private readonly closed: AbortSignal,
  ) {}

  /** The error codes in the answer are the caller's to check. */
  call<Api extends keyof Answers>(api: Api, body: object, limitMs = PATIENCE_MS): Promise<Answers[Api]> {
    return this.#use(limitMs, (conversation) => conversation.call(api, body));
  }

  exchange<Answer extends { throttleMs: number }>(request: RawRequest, decode: (payload: Buffer) => Answer) {
    return this.#use(TRANSFER_MS, async (conversation) => {
      const answer = decode(await conversation.exchange(request));
      conversation.throttle(answer.throttleMs);
      return answer;
    });
  }

  /** Fails the requests in flight. A later one connects again. */
  hangUp(): void {
    if (this.#line) this.#drop(this.#line, new Error('the connection was given up'));
  }

  async #use<T>(limitMs: number, work: (conversation: Conversation) => Promise<T>): Promise<T> {
    let line: Line | undefined;
    let answered = false;
    const giveUp = () => line && !answered && this.#drop(line, new Error(`no answer in ${limitMs / SECOND} s`));
    // After a stall of this process timers run first, while the answer waits in the socket.
    const timer = setTimeout(() => setImmediate(giveUp), limitMs);
    try {
      if (this.closed.aborted) throw new Error('the client is closed');
      this.#line ??= this.#dial();
      line = this.#line;
      return await work(await line.conversation);
    } catch (error) {
      if (line) this.#drop(line, error as Error);
      throw connectionFailure(addressText(this.address), line?.lost ?? error);
    } finally {
      answered = true;
      clearTimeout(timer);
    }
  }

  #dial(): Line {
    const { host, port } = this.address;
    const { ssl } = this.options;
    const servername = net.isIP(host) ? undefined : host;
    const onread = wholeAnswers(
      (answer) => socket.emit('data', answer),
      (error) => this.#drop(line, error),
    );
    const to = { host, port, onread };
    const socket: net.Socket = ssl ? tls.connect({ ...to, servername, ...ssl }) : net.connect(to);
    socket.setNoDelay(true).setKeepAlive(true, MINUTE);
    socket.on('error', (error) => this.#drop(line, error)).on('end', () => this.#drop(line, new Error(HUNG_UP)));
    const greeted = once(socket, ssl ? 'secureConnect' : 'connect').then(async () => {
      const conversation = new Conversation(socket, this.address, this.options);
      await conversation.greet();
      return conversation;
    });
    const line: Line = { socket, conversation: greeted };
    return line;
  }

  #drop(line: Line, reason: Error): void {
    if (this.#line === line) this.#line = undefined;
    line.lost ??= reason;
    line.socket.destroy(reason);
  }
}
