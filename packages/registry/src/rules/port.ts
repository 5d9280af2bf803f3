import type { Cancellation, Hold, Scope } from '@hookline/core';
import type { Page, PageRequest } from '../paging.ts';

/** A cancellation or an erasure, as it was asked for. */
export interface CancellationOrder extends Cancellation {
  /** Narrows the scope of an erasure to these events. */
  eventIds?: readonly string[];
  /** It stops deliveries at once. It is `done` when the replayer has also carried it out in history. */
  state: 'running' | 'done';
  /** How many deliveries the replayer has marked as `cancelled` in history so far. */
  cancelled: number;
}

/** What the replayer has yet to carry out in history: a cancellation, or a webhook's deletion. */
export interface Chore extends Omit<CancellationOrder, 'state' | 'eventIds'> {
  kind: 'cancellation' | 'deletion';
  cursor?: string;
}

export interface Rules {
  hold(scope: Pick<Scope, 'tenant' | 'webhook' | 'event'>): Promise<Hold>;
  /** Resolves with the hold that it lifted. */
  lift(holdId: string): Promise<Hold>;
  cancellation(id: string): CancellationOrder | undefined;
  listCancellations(query?: PageRequest & { erases?: boolean }): Page<CancellationOrder>;
  /** Covers the events published up to now. */
  cancel(scope: Scope): Promise<CancellationOrder>;
  /** A tenant's events up to now, or the listed events, of one tenant if it is named. The replayer erases history. */
  erase(what: { tenant?: string; eventIds?: readonly string[] }): Promise<CancellationOrder>;
  /** Oldest first. */
  chores(): Chore[];
  saveChore(chore: Chore, done: boolean): Promise<void>;
  /** The erasures that this store of history has yet to carry out. Each embedded store owes them all. */
  erasuresOwed(storeId: string): CancellationOrder[];
  markErased(erasureId: string, storeId: string): Promise<void>;
}
