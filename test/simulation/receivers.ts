import { type Clock, SECOND, type Sender, sleep } from '@hookline/core';
import type { SeenRequest } from '@hookline/testkit/guarantees';
import type { Dice } from './dice.ts';

const TIMEOUT_MS = 3 * SECOND;

/** How each kind of receiver answers. Without a `status` it hangs. */
export const TEMPERS: Record<string, (dice: Dice) => { status?: number; afterMs?: number; retryAfterMs?: number }> = {
  good: () => ({ status: 200 }),
  slow: (dice) => ({ status: 204, afterMs: dice.between(200, 1500) }),
  flaky: (dice) => ({ status: dice.pick([200, 200, 500, 500, 302, 410]) }),
  dead: () => ({ status: 500 }),
  hanging: (dice) => (dice.chance(0.6) ? { afterMs: TIMEOUT_MS } : { status: 200 }),
  busy: (dice) => (dice.chance(0.4) ? { status: 429, retryAfterMs: dice.between(1, 9) * SECOND } : { status: 200 }),
};

/** Every receiver. A webhook's URL ends in its temper and its id. */
export class Receivers {
  /** `sender` counts the processes from 0. */
  readonly requests: (SeenRequest & { sender: number })[] = [];
  #senders = 0;

  constructor(private readonly dice: Dice) {}

  /** A process's sender, which also lists its requests in `sent`. */
  sender(clock: Clock, sent: SeenRequest[]): Sender {
    const { dice } = this;
    const sender = this.#senders++;
    return {
      capacity: dice.pick([32, 1000]),
      send: async ({ url, headers, body }) => {
        if (dice.chance(0.01)) return { kind: 'shortage', reason: 'no file descriptor' };
        const [temper, webhookId] = url.split('/').slice(-2);
        const { status, afterMs = dice.between(1, 30), retryAfterMs } = TEMPERS[temper](dice);
        const [eventId, attempt] = [headers['webhook-id'], Number(headers['hookline-attempt'])];
        const request = { sender, webhookId, eventId, attempt, at: clock.now(), body, status, retryAfterMs };
        this.requests.push(request);
        sent.push(request);
        await sleep(clock, afterMs);
        if (!status) return { kind: 'timeout', reason: 'no answer' };
        const answered = retryAfterMs ? { 'retry-after': String(retryAfterMs / SECOND) } : {};
        return { kind: 'response', response: { status, headers: answered, body: '' } };
      },
    };
  }
}
