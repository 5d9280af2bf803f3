import type { ClickHouse } from '../clickhouse/engine.ts';
import { parameterSized, type Sql, sql } from '../clickhouse/sql.ts';
import { readNotes, writeNotes } from '../schema/notes.ts';

/** A sweep of so few facts reads only a granule or so of the index for each. */
const FEW_FACTS = 1000;
/** A sweep of more reads the whole index, so those get this share of the time. */
const TIME_SHARE = 0.02;
const RETRY_MS = 5000;
/** Whatever it costs, which bounds a sweep's memory. */
const MOST_UNSWEPT_FACTS = 2_000_000;
/** After a crash, about this many facts are swept again. */
const FACTS_BETWEEN_NOTES = 100_000;

/**
 * Finds the events that were seen at more than one time, and moves their rows to the first.
 *
 * It sweeps after each insert while that is cheap, and less often under load. Every step can be repeated, and each
 * writer sweeps after its own insert, so of two writers with the same event the later one sees both.
 */
export class RepeatFinder {
  /** By ClickHouse's clock, in seconds. */
  private sweptUpTo: number | undefined;
  private unswept = 0;
  private unnoted = FACTS_BETWEEN_NOTES;
  /** The time from which the next sweep is within its share. */
  private affordableAt = Number.NEGATIVE_INFINITY;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly db: ClickHouse,
    private readonly inTurn: (work: () => Promise<void>) => Promise<void>,
    /** Told when rows move. Later facts of those events must reach the index again, so that they move too. */
    private readonly onMove: () => void,
  ) {}

  async afterInsert(facts: number): Promise<void> {
    clearTimeout(this.timer);
    this.unswept += facts;
    if (this.unswept === 0) return;
    const waitMs = this.affordableAt - performance.now();
    if (waitMs <= 0 || this.unswept <= FEW_FACTS || this.unswept >= MOST_UNSWEPT_FACTS) await this.sweep();
    else this.sweepAfter(waitMs);
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    // What cannot be swept now is swept by the next writer.
    if (this.unswept > 0) await this.inTurn(() => this.sweep()).catch(() => {});
  }

  private sweepAfter(waitMs: number): void {
    const sweep = () => this.inTurn(() => this.afterInsert(0)).catch(() => this.sweepAfter(RETRY_MS));
    this.timer = setTimeout(sweep, waitMs).unref();
  }

  private async sweep(): Promise<void> {
    const startedAt = performance.now();
    this.sweptUpTo ??= (await readNotes(this.db, 'write')).sweptUpTo ?? 0;
    const { now, hashes } = await this.db.row<{ now: number; hashes: string[] }>(
      'write',
      sql`SELECT toUnixTimestamp(now()) AS now, groupArray(toString(hash)) AS hashes FROM (
            SELECT hash FROM event_index WHERE kind = 'key' AND hash IN (
              SELECT hash FROM event_index WHERE kind = 'key' AND recorded_at >= toDateTime(${this.sweptUpTo}))
            GROUP BY hash HAVING min(created_at) < max(created_at))`,
    );
    const costMs = performance.now() - startedAt;
    if (hashes.length > 0) this.onMove();
    for (const some of parameterSized(hashes, () => 24)) await this.move(sql`(SELECT toUInt64(arrayJoin(${some})))`);

    this.unnoted += this.unswept;
    if (this.unnoted >= FACTS_BETWEEN_NOTES) {
      await writeNotes(this.db, { sweptUpTo: now });
      this.unnoted = 0;
    }
    this.sweptUpTo = now;
    this.unswept = 0;
    this.affordableAt = startedAt + costMs / TIME_SHARE;
  }

  /** Writes each later row twice: at the first position, and over itself as `moved`. */
  private async move(hashes: Sql): Promise<void> {
    // A position that has expired, though it is still on the disk, takes no more rows.
    const repeated = sql`cityHash64(key) IN ${hashes} AND created_at IN (
      SELECT created_at FROM event_index WHERE kind = 'key' AND hash IN ${hashes} AND created_at > subtractMilliseconds(
        now64(3), (SELECT argMax(value, noted_at) FROM hookline_notes WHERE name = 'rowsMs')))`;
    await this.db.run(
      'write',
      sql`INSERT INTO event_log (created_at, key, published_at, id, tenant, event, state, invalid_reason, origin_topic,
            origin_partition, origin_offset, bytes, body, moved)
          SELECT if(marks = 1, created_at, first_at), key, published_at, id, tenant, event, best_state, invalid_reason,
            origin_topic, origin_partition, origin_offset, bytes, if(marks = 1, '', body), marks
          FROM (SELECT * FROM event_log WHERE ${repeated}) AS rows
          JOIN (SELECT key, min(created_at) AS first_at, max(state) AS best_state FROM event_log WHERE ${repeated} GROUP BY key) AS firsts USING (key)
          ARRAY JOIN [0, 1] AS marks
          WHERE created_at > first_at AND moved = 0`,
    );
    const positions = sql`(tag, created_at, key) IN (SELECT tag, created_at, key FROM delivery_states WHERE ${repeated})`;
    await this.db.run(
      'write',
      sql`INSERT INTO delivery_log
          SELECT if(marks = 1, created_at, first_at), rows.* EXCEPT (created_at, moved), marks
          FROM (SELECT * FROM delivery_log WHERE ${positions}) AS rows
          JOIN (SELECT key, tag, min(created_at) AS first_at FROM delivery_states WHERE ${repeated} GROUP BY key, tag) AS firsts USING (key, tag)
          ARRAY JOIN [0, 1] AS marks
          WHERE created_at > first_at`,
    );
  }
}
