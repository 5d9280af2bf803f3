import type { Cancellation, Delivery } from '@hookline/core';

/** What this process knows of one delivery. */
export interface Seen {
  /** The copies that it has taken, the latest last. */
  stamps: readonly string[];
  /** Requests that are open now. */
  sending: number;
  /** When it last succeeded here. */
  deliveredAt: number | undefined;
  /** How many cancellations and erasures came before it was published. */
  era: number;
}

const GENERATION = 40_000;
const STAMPS_KEPT = 8;
const NO_COPY: readonly string[] = [];
const FIRST_COPY = [''];

/**
 * A window of recent deliveries that drops repeated records. Dropping a copy is safe only while an identical one is
 * alive or has left a successor in the log, so:
 * - a copy's stamp is its run, attempt and hop, and every rewrite adds to the hop;
 * - a delivery that ends any way but delivered is forgotten, so that publishing it again restarts it;
 * - an event that is published again after a cancellation is no copy of what that has stopped;
 * - everything is forgotten on a revoke, since unfinished records may then be read again.
 */
export class Repeats {
  private recent = new Map<string, Seen>();
  private older = new Map<string, Seen>();

  /** `undefined` for a repeat. `rules` are those that may concern it. */
  claim(delivery: Delivery, rules: readonly Cancellation[]): Seen | undefined {
    const { id, replay, attempt, hop, createdAt } = delivery;
    const stamp = hop === 0 && replay === undefined ? '' : `${replay?.id}/${attempt}/${hop}`;
    let era = 0;
    for (const rule of rules) if (rule.createdAt < createdAt) era++;
    const known = this.recent.get(id) ?? this.older.get(id);
    const seen = known?.era === era ? known : { stamps: NO_COPY, sending: 0, deliveredAt: undefined, era };
    if (seen.stamps.includes(stamp)) return undefined;
    seen.stamps = stamp === '' && seen !== known ? FIRST_COPY : [...seen.stamps.slice(1 - STAMPS_KEPT), stamp];
    if (known && known.era > era) return seen;
    if (this.recent.size >= GENERATION) [this.older, this.recent] = [this.recent, new Map()];
    this.recent.set(id, seen);
    return seen;
  }

  forget(id: string): void {
    this.recent.delete(id);
    this.older.delete(id);
  }

  clear(): void {
    this.recent = new Map();
    this.older = new Map();
  }
}
