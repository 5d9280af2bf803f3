import type {
  Attempt,
  AttemptCode,
  AuditFact,
  Checked,
  Code,
  DeliveryRef,
  DeliveryStatus,
  Fact,
  Logger,
  Origin,
  Scope,
} from '@hookline/core';

/**
 * Every event, delivery, attempt and audit entry, each shown once however often it was recorded.
 *
 * Instants are milliseconds since the epoch, and lists are newest first. A call rejects with a `HooklineError` whose
 * code is a `HistoryErrorCode`. Nothing here decides access: a caller passes `tenant` to see one tenant alone.
 */
export interface History extends Checked {
  /** `embedded` is this process's own store; every process with the same URL shares a `server`. */
  readonly kind: 'embedded' | 'server';
  /** Resolves once the tables are ready. Waits for as long as ClickHouse is down; rejects for newer tables. */
  ready(): Promise<void>;
  /** The same for as long as the store exists. */
  storeId(): Promise<string>;
  /** Set when older facts had left the log before this store could read them. */
  wholeSince(): Promise<number | undefined>;
  markWholeSince(at: number): Promise<void>;

  /** Resolves once the facts are stored and can be read. Safe to repeat. */
  record(facts: readonly Fact[]): Promise<void>;
  /**
   * The same for values of the attempts topic, which the embedded store decodes away from this thread. Facts of events
   * published up to `holdUpTo` are handed back unstored. Rejects, storing nothing, when a value has a newer format.
   */
  recordBundles(values: readonly Buffer[], holdUpTo?: number): Promise<Recorded>;

  deliveries(filter: DeliveryFilter, page: PageRequest): Promise<Page<DeliveryRow>>;
  delivery(id: string): Promise<DeliveryDetail | undefined>;
  /** With `asOf`, counts what a `scan` with the same `asOf` gives. */
  countDeliveries(filter: DeliveryFilter, options?: { asOf?: number }): Promise<DeliveryCount>;
  /** Every match, oldest first, in batches of bounded size. */
  scan(filter: DeliveryFilter, options: ScanOptions): AsyncIterable<ScanBatch>;
  /** By delivery id, when the latest attempt that got a 2xx ended. Deliveries without one are absent. */
  lastSuccesses(deliveries: readonly DeliveryRef[]): Promise<Map<string, number>>;
  /** By replay id, how its deliveries have fared in that run. Every id that is asked for is present. */
  replayOutcomes(replayIds: readonly string[]): Promise<Map<string, ReplayOutcomes>>;

  events(filter: EventFilter, page: PageRequest): Promise<Page<EventRow>>;
  /** One for each tenant and set of bytes that used the id, newest first: at most 20, with 1,000 deliveries each. */
  event(id: string, options?: { tenant?: string }): Promise<EventDetail[]>;

  overview(query: FiguresQuery): Promise<Overview>;
  /** For up to 500 webhooks. Every id that is asked for is present. */
  webhookActivity(webhookIds: readonly string[], range: Buckets): Promise<Map<string, WebhookActivity>>;

  audit(filter: AuditFilter, page: PageRequest): Promise<Page<AuditRow>>;

  /** One `SELECT` over the public views. */
  sql(query: string): Promise<SqlResult>;

  /** Removes the events with their bodies, deliveries, attempts and answers. Safe to repeat. */
  erase(erasure: Erasure): Promise<{ events: number; deliveries: number }>;

  close(): Promise<void>;
}

/**
 * `HISTORY_UNAVAILABLE` (503) and `HISTORY_BUSY` (429) pass with time. `BAD_CURSOR`, `SQL_REFUSED` (not one `SELECT` of
 * the views), `SQL_FAILED` (ClickHouse's own message) and `QUERY_LIMIT` (time, memory or size) are the caller's (400).
 * `HISTORY_NEWER` and `HISTORY_SETUP` stop a start.
 */
export type HistoryErrorCode =
  | 'HISTORY_UNAVAILABLE'
  | 'HISTORY_BUSY'
  | 'BAD_CURSOR'
  | 'SQL_REFUSED'
  | 'SQL_FAILED'
  | 'QUERY_LIMIT'
  | 'HISTORY_NEWER'
  | 'HISTORY_SETUP';

/**
 * For `openHistory(options): Promise<History>`. It rejects with one clear line for newer tables, refused credentials or
 * a missing chdb. A server that is down does not fail it: `trouble()` says so, and calls reject until it is back.
 */
export interface HistoryOptions {
  /** A server's HTTP URL, with credentials and, as its path, the database (`hookline` if it names none). */
  url?: string;
  /** The embedded store's own folder, `history` in the data folder. Used when there is no `url`; one to a process. */
  dir?: string;
  /** Applied to existing tables when it has changed. Without it they keep theirs, and new ones get the default. */
  retention?: Retention;
  logger?: Logger;
}

export interface Retention {
  /** Of events' bodies, and of attempts' headers and answers. 30 days by default. */
  bodiesMs: number;
  /** Of everything else. 396 days (13 months) by default. */
  rowsMs: number;
}

export interface Recorded {
  stored: number;
  /** Values that Hookline did not write, which were passed over. */
  foreign: number;
  held: Fact[];
}

export interface PageRequest {
  /** From 1 to 1,000. */
  limit: number;
  cursor?: string;
}

export interface Page<Row> {
  data: Row[];
  nextCursor: string | null;
}

export interface DeliveryFilter extends Scope {
  /** Any of these. */
  status?: readonly DeliveryStatus[];
  /** Matches `code` or `lastAttemptCode`. */
  code?: Code;
  /** Any of up to 1,000 delivery ids. */
  ids?: readonly string[];
}

export interface DeliveryRow extends DeliveryRef {
  status: DeliveryStatus;
  code: Code | null;
  lastAttemptCode: AttemptCode | null;
  /** The HTTP status of the last attempt's answer. */
  lastResponseStatus: number | null;
  /** Why it is not delivered: the dead letter's or the cancellation's reason, else the last attempt's. */
  reason: string | null;
  attemptCount: number;
  nextAttemptAt: number | null;
  firstAttemptAt: number | null;
  lastAttemptAt: number | null;
  deliveredAt: number | null;
}

/** The stored headers and the answer's body are empty once they have expired. With `dataOnly` the request's body was `dataOf(body)`. */
export type AttemptRow = Attempt & { replayId?: string };

export interface DeliveryDetail extends DeliveryRow {
  /** Oldest first; the latest 1,000. */
  attempts: AttemptRow[];
  /** The event's bytes; `null` once they have expired. */
  body: Buffer | null;
}

export interface DeliveryCount {
  total: number;
  /** Of the total, those whose body has expired, which cannot be replayed. */
  expired: number;
}

export interface ScanOptions {
  /** Fixes the set: the filter sees each delivery as it was at this instant. Keep it the same when resuming. */
  asOf: number;
  /** A batch's `cursor`, to carry on after that batch. */
  cursor?: string;
  bodies: boolean;
  /** The most rows in a batch: 1,000 by default, 10,000 at most. A batch also ends at about 16 MB of bodies. */
  batchSize?: number;
}

export interface ScanBatch {
  /** Never empty. Each row is as it was at `asOf`. */
  deliveries: ScannedDelivery[];
  cursor: string;
}

export interface ScannedDelivery extends DeliveryRow {
  /** `null` when it has expired, and when bodies were not asked for. */
  body: Buffer | null;
  /** When its latest 2xx ended, even after `asOf`. */
  lastSuccessAt: number | null;
}

export type ReplayOutcomes = Record<Exclude<DeliveryStatus, 'pending'>, number>;

export type EventState = 'routed' | 'unmatched' | 'invalid';

export interface EventFilter extends Pick<Scope, 'tenant' | 'event' | 'from' | 'to'> {
  state?: EventState;
  /** Text in the payload, in any letter case. */
  q?: string;
}

export interface EventRow {
  /** Names these bytes; the ids of its deliveries hold it. */
  key: string;
  id: string;
  tenant: string;
  event: string;
  createdAt: number;
  state: EventState;
  bytes: number;
  deliveryCount: number;
  invalid: { reason: string; origin: Origin } | null;
}

export interface EventDetail extends EventRow {
  /** `null` once it has expired. */
  body: Buffer | null;
  deliveries: DeliveryRow[];
}

/** `from` is rounded down and `to` up, to whole steps since the epoch. A step is whole minutes; 1,000 steps at most. */
export interface Buckets {
  from: number;
  to: number;
  stepMs: number;
}

export type FiguresQuery = Buckets & Pick<Scope, 'tenant' | 'webhook'>;

export type StatusCounts = Record<DeliveryStatus, number>;

/** Of the deliveries created in a range, by their status now. */
export interface Overview {
  /** One for each step, oldest first, empty ones too. */
  buckets: ({ at: number } & StatusCounts)[];
  totals: StatusCounts;
  /** Delivered, as a share from 0 to 1 of those that are neither pending nor cancelled; `null` when there are none. */
  successRate: number | null;
  /** From publish to first attempt. */
  waitMs: { p50: number; p95: number; p99: number } | null;
}

export interface WebhookActivity {
  /** One for each step, oldest first. `failed` is retrying, undelivered or gone. */
  buckets: { at: number; delivered: number; failed: number }[];
  /** The latest failed attempt of a delivery that was created in the range. */
  lastFailure: { at: number; code: AttemptCode; reason: string; deliveryId: string } | null;
}

export interface AuditFilter extends Pick<Scope, 'tenant' | 'from' | 'to'> {
  /** An action, or a pattern such as `webhook.*`. */
  action?: string;
  keyId?: string;
  subject?: string;
}

export type AuditRow = Omit<AuditFact, 'kind'>;

export interface SqlResult {
  columns: { name: string; type: string }[];
  /** Times are RFC 3339 in UTC. An integer that a double cannot hold is a string of its digits. */
  data: Record<string, unknown>[];
  /** There were more rows than the limit of 10,000, and these are the first. */
  truncated: boolean;
  elapsedMs: number;
  rowsRead: number;
}

/** A tenant's events, or up to 10,000 events by id (of that tenant alone, when both are given). */
export interface Erasure {
  tenant?: string;
  eventIds?: readonly string[];
  /** Covers the events published up to and including this instant. */
  upTo: number;
}
