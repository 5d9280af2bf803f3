import type { Code, DeliveryStatus, Scope } from '@hookline/core';
import type { Page, PageRequest } from '../paging.ts';

export const REPLAY_STATES = ['running', 'done', 'cancelled', 'failed'] as const;
export type ReplayState = (typeof REPLAY_STATES)[number];

export interface ReplayFilter extends Scope {
  /** `undelivered` unless given. */
  status?: readonly DeliveryStatus[];
  code?: Code;
}

/** A range of the dead-letter topic. Times are those of dead-lettering. */
export interface DlqRange {
  /** Inclusive and exclusive. */
  from?: number;
  to?: number;
  partition?: number;
  /** Both inclusive, so that the offsets which a listing shows can be used as they are. */
  fromOffset?: number;
  toOffset?: number;
}

/** Offsets of one partition, `from` up to, not including, `to`. */
export interface OffsetSpan {
  partition: number;
  from: number;
  to: number;
}

/** Either `deliveryIds`, or one or both of `filter` and `dlq`. */
export interface ReplayRequest {
  /** Sent whatever their status. */
  deliveryIds?: readonly string[];
  filter?: ReplayFilter;
  dlq?: DlqRange;
  /** Deliveries a second. */
  rateLimit?: number;
  /** Confines the replay to this tenant's deliveries, and lets that tenant see it. */
  tenant?: string;
  /** A tenant's own key asked for it, and not an operator's. */
  byTenant?: boolean;
}

/** Of a replay that is `done`, the last four add up to `total`. */
export interface ReplayCounts {
  total: number;
  /** Handed to the dispatcher. */
  replayed: number;
  /** Delivered since. */
  skipped: number;
  /** Cancelled or erased, or its webhook was deleted. */
  excluded: number;
  /** Retention removed the dead letter, or the body from history. */
  expired: number;
}

export interface ReplayProgress extends ReplayCounts {
  state: ReplayState;
  /** Why it failed, or what it is waiting for. */
  reason: string | null;
  finishedAt: number | null;
  /** Where the replayer carries on: `null` before the first step, `end` after the last. */
  cursor: string | null;
}

export interface NewReplay extends ReplayRequest, Pick<ReplayCounts, 'total' | 'expired'> {
  /** What `dlq` stood for when the replay was asked for. */
  spans?: readonly OffsetSpan[];
  /** The only webhooks that it can reach, where `deliveryIds` says so. */
  webhookIds?: readonly string[];
}

export interface Replay extends NewReplay, ReplayProgress {
  id: string;
  createdAt: number;
}

export interface Replays {
  get(id: string): Replay | undefined;
  list(query?: PageRequest & { tenant?: string; state?: ReplayState }): Page<Replay>;
  /** Oldest first. */
  running(tenant?: string): Replay[];
  /** Stores a replay that `@hookline/replays` has planned. Its set is fixed as of `createdAt`, by default now. */
  create(replay: NewReplay, createdAt?: number): Promise<Replay>;
  /** Leaves a replay that has already ended as it is. */
  cancel(id: string): Promise<Replay>;
  saveProgress(id: string, progress: ReplayProgress): Promise<void>;
}
