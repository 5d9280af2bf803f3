import type { Delivery } from '@hookline/core';
import type { Ticket } from '@hookline/log';
import type { Seen } from './repeats.ts';

/** A delivery in this process's hands. It holds its partition's commit back until it is settled or dropped. */
export interface Job {
  delivery: Delivery;
  ticket: Ticket;
  seen: Seen;
  /** When it was read from its feed. */
  takenAt: number;
}

/** What a job is charged against the memory budget. */
export const costOf = (job: Job): number => job.delivery.body.length + 600;

export function finish(job: Pick<Job, 'ticket'>): void {
  job.ticket.unfinished--;
}
