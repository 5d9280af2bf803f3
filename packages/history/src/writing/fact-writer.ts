import { decodeBundle, type Fact, NewerRecordError } from '@hookline/core';
import type { ClickHouse } from '../clickhouse/engine.ts';
import { LaneQueue } from '../clickhouse/lanes.ts';
import type { Recorded } from '../port.ts';
import { FactRows } from './fact-rows.ts';
import { RepeatFinder } from './repeat-finder.ts';

export interface Writer {
  /** As `History.recordBundles`. */
  write(bundles: readonly Buffer[], holdUpTo: number | undefined): Promise<Recorded>;
  /** Drops what it remembers of recent events. */
  forget(): Promise<void>;
  close(): Promise<void>;
}

/** Stores bundles of facts, one batch at a time. */
export class FactWriter implements Writer {
  private readonly rows = new FactRows();
  private readonly turns = new LaneQueue({ connections: 1, waiting: Number.POSITIVE_INFINITY });
  private readonly repeats: RepeatFinder;

  constructor(private readonly db: ClickHouse) {
    this.repeats = new RepeatFinder(db, (work) => this.turns.run(work));
  }

  write(bundles: readonly Buffer[], holdUpTo: number | undefined): Promise<Recorded> {
    return this.turns.run(async () => {
      const { inserts, recorded } = this.encode(bundles, holdUpTo ?? Number.NEGATIVE_INFINITY);
      for (const [into, rows] of inserts) await this.db.insert(into, rows);
      await this.repeats.afterInsert(recorded.stored);
      return recorded;
    });
  }

  async forget(): Promise<void> {
    this.rows.forget();
  }

  close(): Promise<void> {
    return this.repeats.close();
  }

  private encode(bundles: readonly Buffer[], holdUpTo: number) {
    const facts: Fact[] = [];
    const recorded: Recorded = { stored: 0, foreign: 0, held: [] };
    for (const bundle of bundles) {
      try {
        for (const fact of decodeBundle<Fact>(bundle)) {
          (fact.kind !== 'audit' && fact.createdAt <= holdUpTo ? recorded.held : facts).push(fact);
        }
      } catch (error) {
        if (error instanceof NewerRecordError) throw error;
        recorded.foreign++;
      }
    }
    recorded.stored = facts.length;
    return { inserts: this.rows.of(facts), recorded };
  }
}
