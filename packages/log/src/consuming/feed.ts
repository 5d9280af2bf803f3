import { Fifo } from '@hookline/core';
import type { Batch, LogRecord, TopicPartition } from '../port.ts';

/** Work taken from a feed. Its offset holds back the commit until `unfinished` is 0. */
export interface Ticket {
  readonly feed: Feed;
  readonly offset: number;
  unfinished: number;
}

/** A feed pauses its partition above this, and resumes it below half. */
const BUFFER_BYTES = 2 * 1024 * 1024;

export const sizeOf = (record: LogRecord): number => 100 + (record.value?.length ?? 0);

/**
 * One assigned partition: the records that were fetched and not yet taken, and the work that was taken and not yet
 * finished. Work finishes in any order; only the lowest unfinished offset is safe to commit.
 */
export class Feed implements TopicPartition {
  readonly topic: string;
  readonly partition: number;
  /** The partition has gone to another member. What is not yet started is theirs to do. */
  revoked = false;
  /** Records from this offset on may not be taken yet. */
  clearedTo = 0;
  /** Why it can go no further in this process. */
  blockedBy: string | undefined;
  committed: number | undefined;

  private readonly records = new Fifo<LogRecord>();
  private readonly tickets = new Fifo<Ticket>();
  /** The offset after the last batch, past any gap. */
  private next = 0;
  private bytes = 0;
  private paused = false;

  constructor(
    at: TopicPartition,
    private readonly setPaused: (paused: boolean) => void,
  ) {
    this.topic = at.topic;
    this.partition = at.partition;
  }

  push(batch: Batch): void {
    for (const record of batch.records) {
      this.records.push(record);
      this.bytes += sizeOf(record);
    }
    this.next = batch.next;
    if (!this.paused && this.bytes > BUFFER_BYTES) this.pause(true);
  }

  peek(): LogRecord | undefined {
    const record = this.records.peek();
    return record !== undefined && record.offset < this.clearedTo && this.blockedBy === undefined ? record : undefined;
  }

  /** Opens a ticket at the record that `peek` shows. It covers every record taken before the next ticket. */
  open(unfinished: number): Ticket {
    const ticket = { feed: this, offset: this.records.peek()?.offset ?? this.next, unfinished };
    this.tickets.push(ticket);
    return ticket;
  }

  take(): LogRecord | undefined {
    const record = this.peek();
    if (record === undefined) return undefined;
    this.records.shift();
    this.bytes -= sizeOf(record);
    if (this.paused && this.bytes <= BUFFER_BYTES / 2) this.pause(false);
    return record;
  }

  /** Everything before this offset is finished. */
  safeOffset(): number {
    while (this.tickets.peek()?.unfinished === 0) this.tickets.shift();
    return this.tickets.peek()?.offset ?? this.records.peek()?.offset ?? this.next;
  }

  private pause(paused: boolean): void {
    this.paused = paused;
    this.setPaused(paused);
  }
}
