/**
 * All that the adapter takes from kafkajs, and every mend to it.
 *
 * kafkajs supplies the connection (framing, throttling, SASL) and the codecs of the control requests. Its producer and
 * consumer are not used: `send()` can resolve without storing, a rejoin can skip records, overlapping transactions leak
 * aborted ones, and each record costs tens of microseconds.
 */

/// <reference path="./kafkajs.d.ts" />

import type { Socket } from 'node:net';
import { SECOND } from '@hookline/core';
import assignerProtocol from 'kafkajs/src/consumer/assignerProtocol.js';
import KafkaConnection from 'kafkajs/src/network/connection.js';
import errors from 'kafkajs/src/protocol/error.js';
import protocol from 'kafkajs/src/protocol/requests/index.js';
import { lengthOf } from '../../field.ts';
import type { KafkaOptions } from '../options.ts';
import { Writer } from './bytes.ts';
import { type Address, type Answers, VERSIONS } from './messages.ts';

export const { MemberAssignment, MemberMetadata } = assignerProtocol;
export const describeErrorCode = errors.createErrorFromCode;

/** A request that the adapter encodes itself. */
export interface RawRequest {
  apiKey: number;
  version: number;
  body: readonly Buffer[];
}

/** kafkajs throws whatever it logs, and the adapter reports that with its context. */
const silent = { debug() {}, info() {}, warn() {}, error() {}, namespace: () => silent };

/** Speaks Kafka's protocol on one open socket, and is of no use once that has closed. */
export class Conversation {
  readonly #socket: Socket;
  readonly #clientId: string;
  readonly #kafka: KafkaConnection;

  constructor(socket: Socket, address: Address, { sasl, clientId = 'hookline' }: Omit<KafkaOptions, 'brokers'>) {
    this.#socket = socket;
    this.#clientId = clientId;
    this.#kafka = new KafkaConnection({
      ...address,
      clientId,
      // kafkajs writes into the object that it is given.
      sasl: sasl && { ...sasl },
      logger: silent,
      socketFactory: ({ onConnect }: { onConnect(): void }) => {
        queueMicrotask(onConnect);
        return socket;
      },
      // The socket is open already.
      connectionTimeout: SECOND,
      // Mend: its default of 10 s repeats a shorter login at every request, which a broker refuses.
      reauthenticationThreshold: SECOND,
      // Mend: its timeouts poll ten times a second, and leave the stuck socket in use. `Connection` keeps the time.
      enforceRequestTimeout: false,
    });
    // Mend: it keeps the empty rest of each answer, and copies the next one to join the two.
    socket.prependListener('data', () => {
      if (this.#kafka.bytesBuffered === 0) this.#kafka.chunks = [];
    });
    // Mend: after its first answer the queue re-arms a timer every millisecond, for ever.
    const queue = this.#kafka.requestQueue;
    const schedule = queue.scheduleCheckPendingRequests.bind(queue);
    queue.scheduleCheckPendingRequests = () => void (queue.pending.length > 0 && schedule());
  }

  async greet(): Promise<void> {
    await this.#kafka.connect();
    const { apiVersions } = await this.call('ApiVersions', {});
    this.#kafka.setVersions(Object.fromEntries(apiVersions.map((api) => [api.apiKey, api])));
    this.#kafka.setSupportAuthenticationProtocol(true);
    await this.#kafka.authenticate();
  }

  call<Api extends keyof Answers>(api: Api, body: object): Promise<Answers[Api]> {
    const definition = protocol.requests[api] as (typeof protocol.requests)[string];
    const { request, response } = definition.protocol({ version: VERSIONS[api] })(body);
    // Mend: its `parse` throws for the first topic or partition with an error, and drops the answers of all others.
    const whole = { decode: response.decode, parse: (answer: unknown) => answer };
    return this.#kafka.send({ request, response: whole }) as Promise<Answers[Api]>;
  }

  /** Mend: its `send` copies a request twice, into zeroed buffers of up to twice the size. */
  async exchange({ apiKey, version, body }: RawRequest): Promise<Buffer> {
    // A broker may ask for SASL to be repeated from time to time; this does nothing until then.
    await this.#kafka.authenticate();
    this.#kafka.failIfNotConnected();
    const correlationId = this.#kafka.nextCorrelationId();
    const headBytes = 10 + Buffer.byteLength(this.#clientId);
    const size = headBytes + lengthOf(body);
    const head = new Writer(4 + headBytes).int32(size).int16(apiKey).int16(version).int32(correlationId);
    const sendRequest = () => {
      this.#socket.cork();
      this.#socket.write(head.string(this.#clientId).written());
      for (const part of body) this.#socket.write(part);
      this.#socket.uncork();
    };
    const { payload } = await new Promise<{ payload: Buffer }>((resolve, reject) => {
      this.#kafka.requestQueue.push({ entry: { correlationId, resolve, reject }, expectResponse: true, sendRequest });
    });
    // Mend: V8 keeps the old tables of a map whose entries keep changing, and through them every past answer.
    const queue = this.#kafka.requestQueue;
    if (queue.inflight.size === 0) queue.inflight = new Map();
    return payload;
  }

  /** Holds further requests back, as a broker asks of a client that is over its quota. */
  throttle(delayMs: number): void {
    this.#kafka.requestQueue.maybeThrottle(delayMs);
  }
}
