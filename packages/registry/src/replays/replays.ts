import { DAY, newId } from '@hookline/core';
import { newestFirst, type PageRequest, pageOf } from '../paging.ts';
import { found } from '../refusal.ts';
import { type Entry, removal } from '../store/entry.ts';
import type { Store } from '../store/store.ts';
import type { NewReplay, Replay, ReplayProgress, ReplayState, Replays } from './port.ts';

/** Three records with three writers, so that saving progress never undoes a cancellation. */
const REPLAY = 'replay';
const PROGRESS = 'replay-progress';
/** Outlives its replay, since a hold can keep that replay's deliveries waiting for any length of time. */
const CANCELLED = 'replay-cancelled';

const KEPT_MS = 30 * DAY;
const KEPT_REPLAYS = 10_000;

type StoredReplay = NewReplay & Pick<Replay, 'id' | 'createdAt'>;

const FRESH = { state: 'running', reason: null, finishedAt: null, cursor: null } as const;

export class ReplayTable implements Replays {
  readonly cancelled;
  private readonly requests;
  private readonly progress;
  private readonly unfinished = new Set<string>();
  private readonly askedFor = { any: 0, tenant: new Map<string, number>(), webhook: new Map<string, number>() };

  constructor(private readonly store: Store) {
    this.requests = store.table<StoredReplay>(REPLAY);
    this.progress = store.table<ReplayProgress>(PROGRESS);
    this.cancelled = store.table<{ at: number }>(CANCELLED);
    store.on<StoredReplay>(REPLAY, ({ data }) => data && this.noteReach(data));
    for (const kind of [REPLAY, PROGRESS, CANCELLED]) {
      store.on(kind, ({ id }) => this.unfinished[this.get(id)?.state === 'running' ? 'add' : 'delete'](id));
    }
  }

  get(id: string): Replay | undefined {
    const request = this.requests.get(id);
    if (!request) return undefined;
    const replay: Replay = { ...request, ...FRESH, replayed: 0, skipped: 0, excluded: 0, ...this.progress.get(id) };
    const cancelled = this.cancelled.get(id);
    return cancelled ? { ...replay, state: 'cancelled', reason: null, finishedAt: cancelled.at } : replay;
  }

  list(query: PageRequest & { tenant?: string; state?: ReplayState } = {}) {
    const matches = ({ tenant, state }: Replay) =>
      tenant === (query.tenant ?? tenant) && state === (query.state ?? state);
    return pageOf(this.named(this.requests.keys()).sort(newestFirst), query, matches);
  }

  running(tenant?: string): Replay[] {
    return this.named(this.unfinished).filter((replay) => tenant === undefined || replay.tenant === tenant);
  }

  replayedAt(webhookId: string, tenant = ''): number {
    const { askedFor } = this;
    return Math.max(askedFor.any, askedFor.tenant.get(tenant) ?? 0, askedFor.webhook.get(webhookId) ?? 0);
  }

  async create(replay: NewReplay, createdAt = this.store.now()): Promise<Replay> {
    const id = newId('rpl', createdAt);
    await this.store.write([{ kind: REPLAY, id, data: { ...replay, id, createdAt } satisfies StoredReplay }]);
    return found(this.get(id), 'replay', id);
  }

  async cancel(id: string): Promise<Replay> {
    await this.store.refresh();
    if (this.unfinished.has(id)) await this.store.write([{ kind: CANCELLED, id, data: { at: this.store.now() } }]);
    return found(this.get(id), 'replay', id);
  }

  saveProgress(id: string, progress: ReplayProgress): Promise<void> {
    const { state, reason, finishedAt, cursor, total, replayed, skipped, excluded, expired } = progress;
    const data: ReplayProgress = { state, reason, finishedAt, cursor, total, replayed, skipped, excluded, expired };
    return this.store.write([{ kind: PROGRESS, id, data }]);
  }

  leftovers(now: number): Entry[] {
    const old = this.named(this.requests.keys())
      .sort(newestFirst)
      .filter(({ finishedAt }, rank) => finishedAt !== null && (finishedAt < now - KEPT_MS || rank >= KEPT_REPLAYS))
      .map(({ id }) => id);
    const orphans = [...this.progress.keys()].filter((id) => !this.requests.has(id));
    // The request goes first: without its progress it would run again.
    return [
      ...old.map((id) => removal({ kind: REPLAY, id })),
      ...[...old, ...orphans].map((id) => removal({ kind: PROGRESS, id })),
    ];
  }

  private named(ids: Iterable<string>): Replay[] {
    return [...ids].flatMap((id) => this.get(id) ?? []);
  }

  private noteReach({ createdAt, filter, webhookIds, tenant = filter?.tenant }: StoredReplay): void {
    const raise = (times: Map<string, number>, key: string) => times.set(key, Math.max(times.get(key) ?? 0, createdAt));
    const webhooks = webhookIds ?? (filter?.webhook === undefined ? undefined : [filter.webhook]);
    if (webhooks) for (const id of webhooks) raise(this.askedFor.webhook, id);
    else if (tenant !== undefined) raise(this.askedFor.tenant, tenant);
    else this.askedFor.any = Math.max(this.askedFor.any, createdAt);
  }
}
