import type { ClickHouse } from '../clickhouse/engine.ts';

/** What every read needs. Whatever is not later than one of these instants has expired, though it may be on the disk. */
export interface Reader {
  db: ClickHouse;
  rowsAfter: number;
  bodiesAfter: number;
}
