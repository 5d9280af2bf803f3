import { HooklineError, messageOf, SECOND, sleep, within } from '@hookline/core';
import type { LogRecord } from '@hookline/log';
import type { RegistryOptions } from '../port.ts';
import { decodeEntry, type Entry, encodeEntry, type Sealer } from './entry.ts';
import { Follower } from './follower.ts';
import { Lease } from './lease.ts';

const CATCH_UP_MS = 5 * SECOND;
const READ_BACK_MS = 30 * SECOND;
const RECORDS_AN_APPEND = 5000;

/** The config topic as entries: tables hear of each one in order, and change only by writing more. */
export class Store {
  readonly follower: Follower;
  readonly lease: Lease;
  readonly listeners = new Set<() => void>();
  private readonly handlers = new Map<string, ((entry: Entry<never>) => void)[]>();
  private readonly at;

  constructor(
    private readonly options: RegistryOptions,
    private readonly sealer: Sealer,
  ) {
    this.at = { topic: options.topics.config, partition: 0 };
    this.follower = new Follower(this.at, options);
    this.lease = new Lease(options.clock, options.leaseMs, () => this.follower.reachEnd());
  }

  now(): number {
    return this.options.clock.now();
  }

  on<Data>(kind: string, handler: (entry: Entry<Data>) => void): void {
    this.handlers.set(kind, [...(this.handlers.get(kind) ?? []), handler]);
  }

  /** Keeps the last data of each id of a kind. */
  table<Data>(kind: string): ReadonlyMap<string, Data> {
    const rows = new Map<string, Data>();
    this.on<Data>(kind, ({ id, data }) => (data ? rows.set(id, data) : rows.delete(id)));
    return rows;
  }

  apply(record: LogRecord): void {
    const entry = decodeEntry(record, this.sealer);
    if (entry) for (const handler of this.handlers.get(entry.kind) ?? []) handler(entry as Entry<never>);
    else this.options.logger.warn({ ...this.at, offset: record.offset }, 'passed over a record that is not ours');
  }

  follow(): void {
    this.follower.follow(
      (record) => this.apply(record),
      () => {
        for (const listener of this.listeners) listener();
      },
    );
  }

  /** For a write that decides on what it sees. Unlike the barrier, it gives up while the log is down. */
  refresh(): Promise<void> {
    return this.waitFor(this.lease.caughtUp(), CATCH_UP_MS);
  }

  /** Resolves once the entries have been applied here and every lease that began before they were stored is over. */
  async write(entries: readonly Entry[]): Promise<void> {
    const { log, clock, leaseMs } = this.options;
    const records = entries.map((entry) => ({ ...this.at, ...encodeEntry(entry, this.sealer) }));
    if (records.length === 0) return;
    let end = 0;
    for (let start = 0; start < records.length; start += RECORDS_AN_APPEND) {
      const offsets = await log.append(records.slice(start, start + RECORDS_AN_APPEND)).catch((cause) => {
        throw new HooklineError('LOG_UNAVAILABLE', `cannot write to ${this.at.topic}: ${messageOf(cause)}`, { cause });
      });
      end = Math.max(...offsets) + 1;
    }
    // A timer can fire up to a millisecond early.
    await Promise.all([this.waitFor(this.follower.reach(end), READ_BACK_MS), leaseMs > 0 && sleep(clock, leaseMs + 1)]);
  }

  private async waitFor(reading: Promise<void> | undefined, limitMs: number): Promise<void> {
    const read = reading?.then(() => true);
    if (!read || (await within(this.options.clock, limitMs, read))) return;
    throw new HooklineError('LOG_UNAVAILABLE', this.follower.trouble() ?? `${this.at.topic} could not be read in time`);
  }
}
