import { type Delivery, type DeliveryFact, sleep } from '@hookline/core';
import { deliveryRecords, factRecords, keepTrying, type NewRecord, type Ticket, waitRecords } from '@hookline/log';
import type { DispatcherDeps } from '../deps.ts';
import { costOf, finish, type Job } from '../job.ts';

/** No receiver waits for these writes, so they gather for a moment and cost the log far fewer requests. */
const LINGER_MS = 25;
/** Beyond this no more work is started, which bounds memory and what a crash repeats while the log is down. */
const FULL_BYTES = 24 * 1024 * 1024;

/** What must be in the log before a job is finished. */
export interface Writes {
  fact?: DeliveryFact;
  /** A retry or a dead letter. */
  record?: NewRecord;
  /** Goes to the wait topic; without a `dueAt`, straight to the backlog. */
  parked?: Delivery;
}

/** Finishes jobs once their writes are acknowledged. A write that fails is made again, and holds its offset meanwhile. */
export class Outbox {
  trouble: string | undefined;
  /** Resolves when nothing is left to write. */
  flushing: Promise<void> | undefined;

  /** Only the tickets of the jobs are kept, so that the rest of each is collected young. */
  private tickets: Ticket[] = [];
  private pending: Writes[] = [];
  private bytes = 0;
  private readonly abandoned = new AbortController();

  constructor(
    private readonly deps: Pick<DispatcherDeps, 'log' | 'topics' | 'clock' | 'logger'>,
    private readonly onRoom: () => void,
  ) {}

  get full(): boolean {
    return this.bytes >= FULL_BYTES;
  }

  add(job: Job, writes: Writes): void {
    this.tickets.push(job.ticket);
    this.pending.push(writes);
    this.bytes += writes.record || writes.parked ? costOf(job) : 1000;
    this.flushing ??= this.flush();
  }

  /** Gives up on what is unwritten. Those jobs stay unfinished, and are done again by the next owner. */
  abandon(): void {
    this.abandoned.abort();
  }

  private async flush(): Promise<void> {
    const { log, clock, logger } = this.deps;
    const onTrouble = (trouble: string | undefined) => {
      this.trouble = trouble;
    };
    const trying = { clock, logger, what: 'write the outcomes of attempts', signal: this.abandoned.signal, onTrouble };
    do {
      await sleep(clock, this.bytes < FULL_BYTES / 8 ? LINGER_MS : 0);
      const { bytes } = this;
      const tickets = this.tickets.splice(0);
      const records = this.takeRecords();
      if (!(await keepTrying(trying, () => log.append(records)))) return;
      for (const ticket of tickets) finish({ ticket });
      this.bytes -= bytes;
      this.onRoom();
    } while (this.pending.length > 0);
    this.flushing = undefined;
  }

  private takeRecords(): NewRecord[] {
    const { log, topics, clock } = this.deps;
    const records: NewRecord[] = [];
    const facts: DeliveryFact[] = [];
    const waiting: Delivery[] = [];
    const returned: Delivery[] = [];
    for (const { fact, record, parked } of this.pending.splice(0)) {
      if (fact) facts.push(fact);
      if (record) records.push(record);
      if (parked) (parked.dueAt === undefined ? returned : waiting).push(parked);
    }
    const now = clock.now();
    return records.concat(
      factRecords(log, topics, facts, now),
      waitRecords(topics, waiting, now),
      deliveryRecords(log, topics.backlog, returned),
    );
  }
}
