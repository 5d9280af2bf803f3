export interface Expiring {
  /** By `performance.now()`. */
  readonly startedAt: number;
  expire(): void;
}

/** One timer for any number of deadlines. All are equally long, so they fall due in the order in which they came. */
export class Deadlines<Item extends Expiring> {
  readonly open = new Set<Item>();
  private timer: NodeJS.Timeout | undefined;

  constructor(readonly timeoutMs: number) {}

  add(item: Item): void {
    this.open.add(item);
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
    for (const item of this.open) {
      const dueAt = item.startedAt + this.timeoutMs;
      if (dueAt > now) {
        this.wakeIn(Math.max(dueAt - performance.now(), 1));
        return;
      }
      this.open.delete(item);
      item.expire();
    }
  }
}
