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
    this.repeats = new RepeatFinder(
      db,
      (work) => this.turns.run(work),
      () => this.rows.distrust(),
    );
  }

  write(bundles: Iterable<Buffer>, holdUpTo: number | undefined): Promise<Recorded> {
    return this.turns.run(async () => {
      const recorded: Recorded = { stored: 0, foreign: 0, held: [] };
      try {
        const facts = factsOf(bundles, holdUpTo ?? Number.NEGATIVE_INFINITY, recorded);
        for (const [into, rows] of this.rows.of(facts)) await this.db.insert(into, rows);
        await this.repeats.afterInsert(recorded.stored);
        return recorded;
      } catch (error) {
        this.rows.distrust();
        throw error;
      }
    });
  }

  async forget(): Promise<void> {
    this.rows.forget();
  }

  close(): Promise<void> {
    return this.repeats.close();
  }
}

/** A bundle at a time, so that its objects die young. What is not given is accounted for in `recorded`. */
function* factsOf(bundles: Iterable<Buffer>, holdUpTo: number, recorded: Recorded): Generator<Fact> {
  for (const bundle of bundles) {
    let facts: Fact[] = [];
    try {
      facts = decodeBundle(bundle);
    } catch (error) {
      if (error instanceof NewerRecordError) throw error;
      recorded.foreign++;
    }
    for (const fact of facts) {
      if (fact.kind !== 'audit' && fact.createdAt <= holdUpTo) recorded.held.push(fact);
      else {
        recorded.stored++;
        yield fact;
      }
    }
  }
}
