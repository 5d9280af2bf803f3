export interface OutgoingRequest {
  /** An http or https URL without credentials. Its path and query are sent as they are. */
  url: string;
  /** Decides which private networks the request may reach. */
  tenant: string;
  /** Lower-case names. The sender adds only `host`, `content-length` and `connection`. */
  headers: Record<string, string>;
  body: Buffer;
}

export interface ReceivedResponse {
  status: number;
  /** Lower-case names; repeated headers are joined with a comma. Cut to `limits.storedHeaderBytes` in all. */
  headers: Record<string, string>;
  /** Well-formed text, from the first `limits.storedBodyBytes` of the body. */
  body: string;
}

/** A receiver's failure is data. `shortage` is ours (no socket or file descriptor to be had) and uses no attempt. */
export type Answer =
  { kind: 'response'; response: ReceivedResponse } | { kind: 'timeout' | 'unreachable' | 'shortage'; reason: string };

export interface Sender {
  /** How many requests may be open at once. The caller keeps to it; the sender never queues one behind another. */
  readonly capacity: number;
  /** POSTs once. Never rejects, and resolves within the deadline, when the socket is free again. */
  send(request: OutgoingRequest): Promise<Answer>;
}
