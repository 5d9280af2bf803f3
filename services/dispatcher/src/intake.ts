import { type Delivery, Fifo, type Logger } from '@hookline/core';
import { type Feed, peekDeliveries, type Ticket } from '@hookline/log';

/** While live traffic is waiting, the backlog still gets one read in this many. */
const BACKLOG_SHARE = 8;

/** Chooses the record to read next: from each partition in turn, live traffic before the backlog. */
export class Intake {
  private readonly live = new Fifo<Feed>();
  private readonly backlog = new Fifo<Feed>();
  private readonly listed = new Set<Feed>();
  private reads = 0;

  constructor(
    private readonly backlogTopic: string,
    private readonly logger: Logger,
  ) {}

  get hasRecords(): boolean {
    return this.listed.size > 0;
  }

  offer(feed: Feed): void {
    if (this.listed.has(feed)) return;
    this.listed.add(feed);
    (feed.topic === this.backlogTopic ? this.backlog : this.live).push(feed);
  }

  /** The ticket is open for each of the deliveries. */
  next(): { deliveries: Delivery[]; ticket: Ticket } | undefined {
    for (let feed = this.nextFeed(); feed !== undefined; feed = this.nextFeed()) {
      this.listed.delete(feed);
      const deliveries = feed.revoked ? undefined : peekDeliveries(this.logger, feed);
      if (deliveries === undefined) continue;
      const ticket = feed.open(deliveries.length);
      feed.take();
      if (feed.peek()) this.offer(feed);
      ownBodies(deliveries);
      return { deliveries, ticket };
    }
    return undefined;
  }

  private nextFeed(): Feed | undefined {
    return (++this.reads % BACKLOG_SHARE === 0 && this.backlog.shift()) || this.live.shift() || this.backlog.shift();
  }
}

/** A body that is a view keeps its whole fetch in memory, for as long as the slowest receiver in it takes. */
function ownBodies(deliveries: Delivery[]): void {
  let view: Buffer | undefined;
  let copy: Buffer | undefined;
  for (const delivery of deliveries) {
    if (copy === undefined || delivery.body !== view) copy = Buffer.from(delivery.body);
    view = delivery.body;
    delivery.body = copy;
  }
}
