// The inner modules of kafkajs 2.2.4 that the adapter uses. The package declares only its clients.

declare module 'kafkajs/src/network/connection.js' {
  export default class Connection {
    constructor(options: object);
    chunks: Buffer[];
    bytesBuffered: number;
    requestQueue: {
      inflight: Map<number, unknown>;
      pending: unknown[];
      push(request: { entry: object; expectResponse: boolean; sendRequest(): void }): void;
      maybeThrottle(throttleMs: number): void;
      scheduleCheckPendingRequests(): void;
    };
    connect(): Promise<unknown>;
    authenticate(): Promise<void>;
    failIfNotConnected(): void;
    nextCorrelationId(): number;
    setVersions(versions: object): void;
    setSupportAuthenticationProtocol(supported: boolean): void;
    send(exchange: { request: object; response: object }): Promise<unknown>;
  }
}

declare module 'kafkajs/src/protocol/requests/index.js' {
  const protocol: {
    requests: Record<string, { protocol(choice: { version: number }): (body: object) => Exchange }>;
  };
  interface Exchange {
    request: object;
    response: { decode(payload: Buffer): Promise<unknown> };
  }
  export default protocol;
}

declare module 'kafkajs/src/protocol/error.js' {
  const errors: { createErrorFromCode(code: number): Error & { type: string; retriable: boolean } };
  export default errors;
}

declare module 'kafkajs/src/consumer/assignerProtocol.js' {
  const protocol: typeof import('kafkajs').AssignerProtocol;
  export default protocol;
}
