import { type Attempt, type DeliveryFact, deliveryIdOf, type Fact, webhookTagOf } from '@hookline/core';
import type { HistoryRow } from '@hookline/testkit/guarantees';

interface Row {
  webhookId: string;
  eventId: string;
  decisive?: DeliveryFact;
  attempts: Map<string, Attempt>;
}

const outranks = (fact: DeliveryFact, other: DeliveryFact) =>
  other.status !== 'delivered' &&
  (fact.status === 'delivered' || fact.at > other.at || (fact.at === other.at && other.status === 'retrying'));

/** Folds facts into deliveries by the rule that is stated on `Fact`. */
export class MemoryHistory {
  readonly #rows = new Map<string, Row>();

  record(facts: readonly Fact[]) {
    for (const fact of facts) {
      if (fact.kind === 'event') {
        for (const id of fact.webhookIds) this.#row(deliveryIdOf(fact.key, webhookTagOf(id)), id, fact.id);
      } else if (fact.kind === 'delivery') {
        const row = this.#row(fact.id, fact.webhookId, fact.eventId);
        if (fact.attempt) row.attempts.set(fact.attempt.id, fact.attempt);
        if (!row.decisive || outranks(fact, row.decisive)) row.decisive = fact;
      }
    }
  }

  rows(): HistoryRow[] {
    return [...this.#rows.values()].map(({ webhookId, eventId, decisive, attempts }) => ({
      webhookId,
      eventId,
      status: decisive?.status ?? 'pending',
      attempts: [...attempts.values()].map(({ number, response }) => ({ number, status: response?.status })),
    }));
  }

  #row(id: string, webhookId: string, eventId: string) {
    if (!this.#rows.has(id)) this.#rows.set(id, { webhookId, eventId, attempts: new Map() });
    return this.#rows.get(id);
  }
}
