import { type Clock, type Delivery, type Logger, type Service, type Topics, within } from '@hookline/core';
import {
  type ConsumeOptions,
  deliveryRecords,
  type Feed,
  GroupReader,
  keepTrying,
  type Log,
  peekDeliveries,
  STOP_WAIT_MS,
  sizeOf,
  type Ticket,
  waitRecords,
} from '@hookline/log';

/** Heads that fall due within this time of each other leave in one write. */
const TICK_MS = 20;
/** Each lane's share of one write, so that a long lane makes no other late. */
const LANE_BYTES = 1024 * 1024;

export interface LaneDeps {
  log: Log;
  topics: Topics;
  clock: Clock;
  logger: Logger;
}

/**
 * Releases the head of each lane when its time has come. A lane is in due order, so nothing behind the head is looked
 * at, and the feed's small buffer pauses the partition meanwhile.
 */
export function watchLanes(deps: LaneDeps, names: string[], onLoss: ConsumeOptions['onLoss']): Service {
  const { log, topics, clock, logger } = deps;
  /** When each lane's head wakes, so that a head is not decoded on every tick. */
  const wakeAt = new WeakMap<Feed, number>();
  const stopping = new AbortController();
  let timer: { at: number; cancel(): void } | undefined;
  let writing: Promise<void> | undefined;
  let trouble: string | undefined;

  const reader = new GroupReader(
    { log, clock, logger, group: topics.group('scheduler'), topics: names, onLoss },
    { onRecords: (feed) => tickAt(wakeAt.get(feed) ?? 0) },
  );

  function tickAt(at: number): void {
    if (writing || stopping.signal.aborted || (timer && timer.at <= at)) return;
    timer?.cancel();
    timer = { at, cancel: clock.after(Math.max(at - clock.now(), at === 0 ? 0 : TICK_MS), tick) };
  }

  function tickAtNextHead(): void {
    for (const feed of reader.feeds()) if (feed.peek()) tickAt(wakeAt.get(feed) ?? 0);
  }

  function tick(): void {
    timer = undefined;
    const now = clock.now();
    const woken: Delivery[] = [];
    const tickets: Ticket[] = [];
    for (const feed of reader.feeds()) takeWoken(feed, now, woken, tickets);
    if (tickets.length > 0) {
      writing = release(woken, now).then((written) => {
        writing = undefined;
        if (written) for (const ticket of tickets) ticket.unfinished = 0;
        tickAtNextHead();
      });
    } else tickAtNextHead();
  }

  function takeWoken(feed: Feed, now: number, woken: Delivery[], tickets: Ticket[]): void {
    if ((wakeAt.get(feed) ?? 0) > now) return;
    wakeAt.delete(feed);
    for (let bytes = 0; bytes < LANE_BYTES; ) {
      const head = peekDeliveries(logger, feed);
      if (head === undefined) return;
      const at = head[0]?.wakeAt ?? 0;
      if (at > now) return void wakeAt.set(feed, at);
      if (bytes === 0) tickets.push(feed.open(1));
      const record = feed.take();
      bytes += record ? sizeOf(record) : 0;
      woken.push(...head);
    }
  }

  function release(woken: Delivery[], now: number): Promise<boolean> {
    const early: Delivery[] = [];
    const live: Delivery[] = [];
    const backlog: Delivery[] = [];
    for (const delivery of woken) {
      delivery.wakeAt = undefined;
      if ((delivery.dueAt ?? 0) > now) early.push(delivery);
      else (delivery.parked || delivery.replay ? backlog : live).push(delivery);
    }
    const records = [
      ...waitRecords(topics, early, now),
      ...deliveryRecords(log, topics.deliveries, live),
      ...deliveryRecords(log, topics.backlog, backlog),
    ];
    const onTrouble = (latest: string | undefined) => {
      trouble = latest;
    };
    const trying = { clock, logger, what: 'release waiting deliveries', signal: stopping.signal, onTrouble };
    return keepTrying(trying, () => log.append(records));
  }

  return {
    trouble: () => reader.trouble() ?? trouble,
    async stop() {
      if (stopping.signal.aborted) return;
      stopping.abort();
      timer?.cancel();
      await within(clock, STOP_WAIT_MS, Promise.resolve(writing));
      await reader.close();
    },
  };
}
