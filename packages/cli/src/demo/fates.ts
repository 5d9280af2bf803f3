import type { Attempt, Delivery } from '@hookline/wire';
import type { Api } from '../client/api.ts';
import { colors, paint, toneOf } from '../terminal/colors.ts';
import { inert } from '../terminal/inert.ts';
import { print, printJsonLine } from '../terminal/print.ts';
import { clockTime } from '../terminal/times.ts';

const RECENT_DELIVERIES = 300;

export const isFinal = ({ status }: Delivery): boolean => status !== 'pending' && status !== 'retrying';

/** The sample receivers are told apart by their paths. */
export const receiverOf = ({ webhookUrl }: Delivery): string => webhookUrl?.split('/').at(-1) ?? 'deleted';

/** Prints each attempt of the watched events' deliveries, as the API comes to report it. */
export class Fates {
  /** For each watched event, how many attempts of each delivery have been printed. */
  readonly #printed = new Map<string, Map<string, number>>();

  constructor(
    private readonly api: Api,
    private readonly json: boolean,
  ) {}

  watch(eventIds: readonly string[]): void {
    for (const id of eventIds) this.#printed.set(id, new Map());
    for (const id of this.#printed.keys()) if (this.#printed.size > RECENT_DELIVERIES) this.#printed.delete(id);
  }

  /** Resolves with the watched deliveries as they now stand. */
  async update(): Promise<Delivery[]> {
    const { data } = await this.api.call('listDeliveries', { query: { limit: RECENT_DELIVERIES } });
    const watched = data.filter(({ eventId }) => this.#printed.has(eventId)).reverse();
    for (const { id, eventId, attemptCount, status } of watched) {
      const printed = this.#printed.get(eventId);
      const before = printed?.get(id);
      if (status === 'pending' || (before !== undefined && before >= attemptCount)) continue;
      const delivery = await this.api.call('getDelivery', { id });
      printed?.set(id, delivery.attemptCount);
      const news = delivery.attempts.slice(before);
      for (const attempt of news.slice(0, -1)) this.#print({ ...delivery, status: 'retrying' }, attempt);
      this.#print(delivery, news.at(-1));
    }
    return watched;
  }

  #print(delivery: Delivery, attempt: Attempt | undefined): void {
    const { id, event, tenant, status, code } = delivery;
    const receiver = receiverOf(delivery);
    const answer = attempt?.response?.status ?? attempt?.code;
    const tried = attempt ? `attempt ${attempt.number}: ${answer}` : 'not attempted';
    const fate =
      paint(status, toneOf(status)) +
      (status === 'undelivered' ? colors.dim(` ${code}, now in the dead-letter log`) : '');
    const what = inert(`${event.padEnd(18)} → ${receiver.padEnd(8)} ${tried.padEnd(15)}`);
    if (this.json) printJsonLine({ id, event, tenant, receiver, attempt: attempt?.number, answer, status });
    else print(`${colors.dim(clockTime(attempt?.at ?? Date.now()))}  ${what} ${fate}`);
  }
}
