import { type Cancellation, type Hold, newId, type Scope } from '@hookline/core';
import { newestFirst, type PageRequest, pageOf } from '../paging.ts';
import { found, Refusal } from '../refusal.ts';
import { type Entry, removal } from '../store/entry.ts';
import type { Store } from '../store/store.ts';
import { DELETION, type Deletion } from '../webhooks/parts.ts';
import { CancellationIndex } from './cancellation-index.ts';
import type { CancellationOrder, Chore, Rules } from './port.ts';

const HOLD = 'hold';
const CANCELLATION = 'cancellation';
const CHORE = 'chore';
const ERASED = 'erased';

/** Every delivery is compared with every hold. */
const MAX_HOLDS = 1000;
/** So many of the longest ids fit one record. */
const MAX_ERASED_EVENTS = 1000;

type StoredCancellation = Cancellation & { eventIds?: string[] };
type ChoreProgress = Pick<Chore, 'cancelled' | 'cursor'> & { done: boolean };

export class RuleTable implements Rules {
  holds: readonly Hold[] = [];
  readonly cancellations = new CancellationIndex();
  private readonly orders = new Map<string, { rule: Cancellation; eventIds?: string[] }>();
  private readonly pending = new Map<string, Chore>();
  /** By erasure, the stores that have carried it out. */
  private readonly erasedIn = new Map<string, Set<string>>();
  private readonly progress;
  private readonly holdsById;

  constructor(private readonly store: Store) {
    this.holdsById = store.table<Hold>(HOLD);
    store.on(HOLD, () => {
      this.holds = [...this.holdsById.values()];
    });
    store.on<StoredCancellation>(CANCELLATION, (entry) => this.applyCancellation(entry));
    store.on<Deletion>(DELETION, ({ id, data }) => {
      if (data) this.owe('deletion', { id, scope: { webhook: id }, createdAt: data.at, erases: false });
    });
    this.progress = store.table<ChoreProgress>(CHORE);
    store.on<ChoreProgress>(CHORE, ({ id, data }) => data?.done && this.pending.delete(id));
    store.on(ERASED, ({ id, part }) => this.erasedIn.get(id)?.add(part ?? ''));
  }

  async hold({ tenant, webhook, event }: Scope): Promise<Hold> {
    await this.store.refresh();
    if (this.holds.length >= MAX_HOLDS) throw new Refusal('LIMIT_REACHED', `${MAX_HOLDS} holds stand: lift one first`);
    const createdAt = this.store.now();
    const hold = { id: newId('hld', createdAt), scope: { tenant, webhook, event }, createdAt };
    await this.store.write([{ kind: HOLD, id: hold.id, data: hold }]);
    return hold;
  }

  async lift(id: string): Promise<Hold> {
    await this.store.refresh();
    const hold = found(this.holdsById.get(id), 'hold', id);
    await this.store.write([removal({ kind: HOLD, id })]);
    return hold;
  }

  cancellation(id: string): CancellationOrder | undefined {
    const order = this.orders.get(id);
    if (!order) return undefined;
    const { done = Boolean(this.erasedIn.get(id)?.size), cancelled = 0 } = this.progress.get(id) ?? {};
    return { ...order.rule, eventIds: order.eventIds, state: done ? 'done' : 'running', cancelled };
  }

  listCancellations(query: PageRequest & { erases?: boolean } = {}) {
    const orders = [...this.orders.keys()].flatMap((id) => this.cancellation(id) ?? []).sort(newestFirst);
    return pageOf(orders, query, ({ erases }) => erases === (query.erases ?? erases));
  }

  cancel(scope: Scope): Promise<CancellationOrder> {
    return this.order(scope, false);
  }

  async erase({ tenant, eventIds }: Parameters<Rules['erase']>[0]): Promise<CancellationOrder> {
    if (eventIds === undefined) {
      if (tenant === undefined) throw new Refusal('INVALID', 'name a tenant or a list of events to erase', 'tenant');
      return this.order({ tenant }, true);
    }
    const ids = [...new Set(eventIds)];
    if (ids.length === 0 || ids.length > MAX_ERASED_EVENTS) {
      throw new Refusal('INVALID', `one erasure takes from 1 to ${MAX_ERASED_EVENTS} events`, 'eventIds');
    }
    return this.order({ tenant }, true, ids);
  }

  chores(): Chore[] {
    return [...this.pending.values()].map((chore) => {
      const { cancelled = 0, cursor } = this.progress.get(chore.id) ?? {};
      return { ...chore, cancelled, cursor };
    });
  }

  saveChore({ id, cancelled, cursor }: Chore, done: boolean): Promise<void> {
    const data: ChoreProgress = { done, cancelled, cursor: done ? undefined : cursor };
    return this.store.write([{ kind: CHORE, id, data }]);
  }

  erasuresOwed(storeId: string): CancellationOrder[] {
    return [...this.erasedIn].flatMap(([id, stores]) => (stores.has(storeId) ? [] : (this.cancellation(id) ?? [])));
  }

  markErased(id: string, storeId: string): Promise<void> {
    return this.store.write([{ kind: ERASED, id, part: storeId, data: { at: this.store.now() } }]);
  }

  private async order(scope: Scope, erases: boolean, eventIds?: string[]): Promise<CancellationOrder> {
    const createdAt = this.store.now();
    const id = newId(erases ? 'ers' : 'cnl', createdAt);
    const data: StoredCancellation = { id, scope, createdAt, erases, eventIds };
    await this.store.write([{ kind: CANCELLATION, id, data }]);
    return found(this.cancellation(id), 'cancellation', id);
  }

  private applyCancellation({ id, data }: Entry<StoredCancellation>): void {
    if (!data || this.orders.has(id)) return;
    const { eventIds, ...rule } = data;
    this.orders.set(id, { rule, eventIds });
    this.cancellations.add(rule, eventIds);
    if (rule.erases) this.erasedIn.set(id, new Set());
    else this.owe('cancellation', rule);
  }

  private owe(kind: Chore['kind'], rule: Cancellation): void {
    if (!this.progress.get(rule.id)?.done) this.pending.set(rule.id, { ...rule, kind, cancelled: 0 });
  }
}
