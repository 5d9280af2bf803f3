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
export const MAX_HOLDS = 1000;
export const MAX_ERASED_EVENTS = 10_000;
const EVENTS_A_RECORD = 1000;

/** A long list of events is spread over `parts` records, each a whole rule for its own events. */
type StoredCancellation = Cancellation & { eventIds?: string[]; parts: number };
type ChoreProgress = Pick<Chore, 'cancelled' | 'cursor'> & { done: boolean };

export class RuleTable implements Rules {
  holds: readonly Hold[] = [];
  readonly cancellations = new CancellationIndex();
  private readonly orders = new Map<string, { rule: Cancellation; eventIds?: string[]; parts: Set<unknown> }>();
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

  listHolds(page: PageRequest = {}) {
    return pageOf(this.holds.toSorted(newestFirst), page);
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
    return this.order(scope, false, [undefined]);
  }

  async erase({ tenant, eventIds }: Parameters<Rules['erase']>[0]): Promise<CancellationOrder> {
    if (eventIds === undefined) {
      if (tenant === undefined) throw new Refusal('INVALID', 'name a tenant or a list of events to erase', 'tenant');
      return this.order({ tenant }, true, [undefined]);
    }
    const ids = [...new Set(eventIds)];
    if (ids.length === 0 || ids.length > MAX_ERASED_EVENTS) {
      throw new Refusal('INVALID', `one erasure takes from 1 to ${MAX_ERASED_EVENTS} events`, 'eventIds');
    }
    const lists: string[][] = [];
    while (ids.length > 0) lists.push(ids.splice(0, EVENTS_A_RECORD));
    return this.order({ tenant }, true, lists);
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

  private async order(scope: Scope, erases: boolean, lists: (string[] | undefined)[]): Promise<CancellationOrder> {
    const createdAt = this.store.now();
    const id = newId(erases ? 'ers' : 'cnl', createdAt);
    await this.store.write(
      lists.map((eventIds, part) => {
        const data: StoredCancellation = { id, scope, createdAt, erases, eventIds, parts: lists.length };
        return { kind: CANCELLATION, id, part: String(part), data };
      }),
    );
    return found(this.cancellation(id), 'cancellation', id);
  }

  private applyCancellation({ id, part, data }: Entry<StoredCancellation>): void {
    if (!data) return;
    const { eventIds, parts, ...rule } = data;
    const order = this.orders.get(id) ?? { rule, eventIds: eventIds && [], parts: new Set() };
    if (order.parts.has(part)) return;
    order.parts.add(part);
    order.eventIds?.push(...(eventIds ?? []));
    this.orders.set(id, order);
    this.cancellations.add(order.rule, eventIds);
    if (order.parts.size < parts) return;
    if (rule.erases) this.erasedIn.set(id, new Set());
    else this.owe('cancellation', rule);
  }

  private owe(kind: Chore['kind'], rule: Cancellation): void {
    if (!this.progress.get(rule.id)?.done) this.pending.set(rule.id, { ...rule, kind, cancelled: 0 });
  }
}
