import type { DeliveryRef, Topics } from '@hookline/core';
import type { History } from '@hookline/history';
import type { Log } from '@hookline/log';
import type { Registry, Replay } from '@hookline/registry';

export interface ReplaySources {
  log: Log;
  topics: Topics;
  registry: Registry;
  history: History;
}

/** What fixes a replay's set. */
export type Coverage = Pick<Replay, 'deliveryIds' | 'filter' | 'spans' | 'rateLimit' | 'createdAt'>;

/** A member of a replay's set. Whether it is sent is decided when its turn comes. */
export interface Candidate extends DeliveryRef {
  /** `null` when it has expired. */
  body: Buffer | null;
  /** The replay asks for it although it is delivered. */
  again: boolean;
  /** When its latest 2xx ended. `undefined` when its source cannot say. */
  lastSuccessAt?: number | null;
  lastAttemptAt?: number | null;
}

export interface CandidateBatch {
  candidates: Candidate[];
  /** Records of the range that retention removed before they were read. */
  removed: number;
  /** The cursor that carries on after the first `count` candidates. */
  cursorAfter(count: number): string;
}

export interface Walk {
  cursor?: string | null;
  /** Without them, a body from history is `null`. */
  bodies: boolean;
  signal?: AbortSignal;
}
