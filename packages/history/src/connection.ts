import { type Checked, HooklineError, type Logger, messageOf, SECOND, sleep, systemClock } from '@hookline/core';
import type { ClickHouse } from './clickhouse/engine.ts';
import { sql } from './clickhouse/sql.ts';
import type { Retention } from './port.ts';
import { migrate, type Store } from './schema/migrate.ts';

const PROBE_MS = { up: 5 * SECOND, down: SECOND };

const isFatal = (error: unknown) =>
  error instanceof HooklineError && ['HISTORY_NEWER', 'HISTORY_SETUP'].includes(error.code);

/** Migrates as soon as ClickHouse can be reached, and knows from then on whether it still can. */
export class Connection implements Checked {
  /** Rejects when the tables are newer, the set-up is wrong, or it is closed first. */
  readonly ready: Promise<Store>;
  private store: Store | undefined;
  private migrating: Promise<Store> | undefined;
  private problem: string | undefined = 'history is not open yet';
  private readonly closing = new AbortController();

  constructor(
    private readonly db: ClickHouse,
    private readonly retention: Retention | undefined,
    private readonly logger: Logger | undefined,
  ) {
    this.ready = this.keepMigrating();
    this.ready.then(
      () => this.keepProbing(),
      () => {},
    );
  }

  /** Rejects at once while ClickHouse is down. */
  async use<T>(work: (store: Store) => Promise<T>): Promise<T> {
    try {
      const result = await work(this.store ?? (await this.migrated()));
      this.report(undefined);
      return result;
    } catch (error) {
      if (isFatal(error) || (error as HooklineError).code === 'HISTORY_UNAVAILABLE') this.report(messageOf(error));
      throw error;
    }
  }

  trouble(): string | undefined {
    return this.problem;
  }

  close(): void {
    this.closing.abort();
  }

  private migrated(): Promise<Store> {
    this.migrating ??= migrate(this.db, this.retention, this.logger)
      .then((store) => (this.store = store))
      .finally(() => (this.migrating = undefined));
    return this.migrating;
  }

  private async keepMigrating(): Promise<Store> {
    for (;;) {
      try {
        return await this.use(async (store) => store);
      } catch (error) {
        if (!isFatal(error)) await sleep(systemClock, PROBE_MS.down, this.closing.signal);
        if (isFatal(error) || this.closing.signal.aborted) throw error;
      }
    }
  }

  private async keepProbing(): Promise<void> {
    const { signal } = this.closing;
    for (let idleMs = 0; !signal.aborted; idleMs += PROBE_MS.down) {
      if (this.problem !== undefined || idleMs >= PROBE_MS.up) {
        await this.use(() => this.db.run('lookup', sql`SELECT 1`)).catch(() => {});
        idleMs = 0;
      }
      await sleep(systemClock, PROBE_MS.down, signal);
    }
  }

  private report(problem: string | undefined): void {
    if (this.closing.signal.aborted) return;
    if (problem !== undefined && this.problem === undefined) this.logger?.warn({}, problem);
    this.problem = problem;
  }
}
