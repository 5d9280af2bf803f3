import { Chain, type Link } from './chain.ts';

export interface Expiring<Item> {
  readonly link: Link<Item>;
  /** By `performance.now()`. */
  readonly startedAt: number;
  expire(): void;
}

/** One timer for any number of deadlines. All are equally long, so they fall due in the order in which they came. */
export class Deadlines<Item extends Expiring<Item>> {
  readonly open = new Chain<Item>();
  private timer: NodeJS.Timeout | undefined;

  constructor(readonly timeoutMs: number) {}

  add(item: Item): void {
    this.open.add(item.link);
    if (this.timer === undefined) this.wakeIn(this.timeoutMs);
  }

  /** Sockets are read between a timer and an immediate, so a stall of ours does not time out an answer that is here. */
  private wakeIn(delayMs: number): void {
    this.timer = setTimeout(() => {
      const now = performance.now();
      setImmediate(() => this.expireUpTo(now));
    }, Math.ceil(delayMs)).unref();
  }

  private expireUpTo(now: number): void {
    this.timer = undefined;
    for (let item = this.open.first; item; item = this.open.first) {
      const dueAt = item.startedAt + this.timeoutMs;
      if (dueAt > now) {
        this.wakeIn(Math.max(dueAt - performance.now(), 1));
        return;
      }
      this.open.remove(item.link);
      item.expire();
    }
  }
}
