import { messageOf, SECOND, sleep, systemClock } from '@hookline/core';
import type { ConsumeOptions, PartitionRange } from '../../port.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Connection } from '../cluster/connection.ts';
import { isUnavailable, RETRY_MS, refusal } from '../cluster/failures.ts';
import { rangesOf } from '../cluster/offsets.ts';
import { committedBatches } from '../protocol/committed-batches.ts';
import { type Fetched, fetchAnswer, fetchRequest } from '../protocol/fetch.ts';
import { type Address, ErrorCode, groupBy } from '../protocol/messages.ts';
import { type Cursor, keyOf } from './cursor.ts';

export const LONG_POLL_MS = 500;
const SHORT_POLL_MS = 25;
const TRICKLE_BYTES = 256 * 1024;
/** A leader move is over sooner than this, and is no trouble. */
const QUIET_FAILURE_MS = 2 * SECOND;
/** After a failure that does not pass by itself, such as a batch that cannot be decoded. */
const LONG_REST_MS = 5 * SECOND;

/**
 * Reads a consumer's partitions. Each broker has one long poll open. That cannot be added to, so a partition that is
 * resumed meanwhile is read by short polls on a second connection, until it has caught up and a long poll takes it in.
 * Two polls may thus overlap: an answer counts only if its partition still stands where it was asked for.
 */
export class Fetcher {
  readonly cursors = new Map<string, Cursor>();
  readonly #polls = new Map<Connection, Set<Cursor> | undefined>();
  #planning = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly channel: string,
    private readonly options: ConsumeOptions,
    /** False while other members may have been given the partitions. */
    private readonly mayFetch: () => boolean,
  ) {}

  trouble(): string | undefined {
    for (const { failure, paused } of this.cursors.values()) {
      if (!failure || paused) continue;
      const { error, since } = failure;
      if (!isUnavailable(error) || performance.now() - since > QUIET_FAILURE_MS) return messageOf(error);
    }
    return undefined;
  }

  /** Looks for work once the callbacks of this turn have paused and resumed what they want. */
  wake(): void {
    if (this.#planning) return;
    this.#planning = true;
    setImmediate(() => this.#plan());
  }

  #plan(): void {
    this.#planning = false;
    if (this.cluster.closed.aborted || !this.mayFetch()) return;
    for (const cursor of this.cursors.values()) this.#handOn(cursor);
    const wanting = [...this.cursors.values()].filter((cursor) => cursor.wantsFetch);
    for (const [leader, cursors] of groupBy(wanting, (cursor) => this.cluster.leaderOf(cursor))) {
      if (leader) this.#planBroker(leader, cursors);
      else for (const cursor of cursors) void this.#rest(cursor, this.cluster.whyNoLeader(cursor));
    }
  }

  #planBroker(leader: Address, cursors: Cursor[]): void {
    const long = this.cluster.connection(`${this.channel} long`, leader);
    const short = this.cluster.connection(`${this.channel} short`, leader);
    if (!this.#polls.get(long)) {
      const catchingUp = (cursor: Cursor) => cursor.behind && this.#polls.get(short)?.has(cursor);
      const others = cursors.filter((cursor) => !catchingUp(cursor));
      void this.#poll(long, others, LONG_POLL_MS);
    } else if (!this.#polls.get(short)) {
      const leftOut = cursors.filter((cursor) => !this.#polls.get(long)?.has(cursor));
      void this.#poll(short, leftOut, SHORT_POLL_MS);
    }
  }

  async #poll(connection: Connection, cursors: Cursor[], waitMs: number): Promise<void> {
    if (cursors.length === 0) return;
    cursors.sort((one, other) => Number(other.starved) - Number(one.starved));
    const asked = new Map(cursors.map((cursor) => [keyOf(cursor), { cursor, from: cursor.next }]));
    this.#polls.set(connection, new Set(cursors));
    const answer = await connection.exchange(fetchRequest(cursors, waitMs), fetchAnswer).catch((error) => {
      for (const cursor of cursors) void this.#rest(cursor, error);
    });
    this.#polls.set(connection, undefined);
    const { gatherMs = 0 } = this.options;
    if (gatherMs > 0 && answer?.partitions.every(({ data }) => data.length < TRICKLE_BYTES))
      setTimeout(() => this.wake(), gatherMs).unref();
    else this.wake();
    for (const fetched of answer?.partitions ?? []) {
      const { cursor, from } = asked.get(keyOf(fetched)) ?? {};
      if (cursor && cursor.next === from && !cursor.revoked && !cursor.unread) this.#receive(cursor, fetched);
    }
  }

  #receive(cursor: Cursor, fetched: Fetched): void {
    if (fetched.errorCode === ErrorCode.offsetOutOfRange) return void this.#rejoinLog(cursor);
    if (fetched.errorCode !== 0) return void this.#rest(cursor, refusal(fetched.errorCode, `read ${cursor.topic}`));
    cursor.fromFirst = false;
    const from = cursor.next;
    if (fetched.data.length > 0) {
      cursor.unread = committedBatches(fetched, cursor.next);
      // A broker fills its answer in the order asked, so the partition just served goes last.
      this.cursors.delete(keyOf(cursor));
      this.cursors.set(keyOf(cursor), cursor);
      this.#handOn(cursor);
    } else if (cursor.next >= fetched.end) cursor.failure = undefined;
    cursor.behind = cursor.next < fetched.end;
    cursor.starved = cursor.behind && cursor.next === from;
  }

  /** An exception from `onBatch` is a broken invariant, and is left to end the process. */
  #handOn(cursor: Cursor): void {
    while (cursor.unread && !cursor.paused && !cursor.revoked) {
      let step: ReturnType<typeof cursor.unread.next>;
      try {
        step = cursor.unread.next();
      } catch (error) {
        cursor.unread = undefined;
        return void this.#rest(cursor, error);
      }
      if (step.done) cursor.unread = undefined;
      else {
        cursor.next = step.value.next;
        cursor.failure = undefined;
        this.options.onBatch(step.value);
      }
    }
  }

  /** The cursor is outside the partition. It goes on at the first record, which may repeat some but skips none. */
  async #rejoinLog(cursor: Cursor): Promise<void> {
    if (cursor.resting) return;
    cursor.resting = true;
    // A leader that has been replaced without knowing it also lacks the offset.
    this.cluster.doubtLeaderOf(cursor);
    const ranges = await this.cluster
      .refresh([cursor.topic])
      .then(() => rangesOf(this.cluster, [cursor]))
      .catch((error) => error as Error);
    cursor.resting = false;
    if (ranges instanceof Error) return this.#rest(cursor, ranges);
    if (cursor.revoked) return;
    const { start, end } = ranges[0] as PartitionRange;
    const { next, at } = cursor;
    if (next < start || next > end) cursor.next = start;
    if (next < start && !cursor.fromFirst) this.options.onLoss?.(at, next, start);
    if (next > end) {
      const fields = { ...at, group: this.options.group, offset: next, end };
      this.cluster.options.logger.error(fields, 'the partition was made anew or cut back; reading it from its start');
    }
    this.wake();
  }

  async #rest(cursor: Cursor, error: unknown): Promise<void> {
    if (cursor.resting || cursor.revoked) return;
    cursor.resting = true;
    const passing = isUnavailable(error);
    if (!passing && !cursor.failure) this.cluster.options.logger.error(cursor.at, messageOf(error));
    cursor.failure = { error, since: cursor.failure?.since ?? performance.now() };
    await new Promise((resolve) => setTimeout(resolve, passing ? RETRY_MS : LONG_REST_MS).unref());
    await this.cluster.refresh([cursor.topic]).catch(() => sleep(systemClock, 4 * RETRY_MS, this.cluster.closed));
    cursor.resting = false;
    this.wake();
  }
}
