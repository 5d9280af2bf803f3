import { HooklineError } from '@hookline/core';
import { ANALYST_LIMITS, LANES, type Lane, LaneQueue } from './lanes.ts';
import { bind, type Sql, type Statement } from './sql.ts';

/** The little that differs between a ClickHouse server and the embedded one. */
export interface Engine {
  /** Answers in the `JSON` format, or with nothing for a statement that has no result. */
  run(lane: Lane, statement: Statement): Promise<string>;
  /** `into` is a table with its columns, and `rows` are in the `RowBinary` format. */
  insert(into: string, rows: Buffer): Promise<void>;
  close(): Promise<void>;
}

export interface Answer<Row> {
  meta: { name: string; type: string }[];
  data: Row[];
  statistics: { elapsed: number; rows_read: number };
}

/** An engine behind the lanes' queues. Every rejection is a `HooklineError`. */
export class ClickHouse {
  private readonly queues = new Map<Lane, LaneQueue>();

  constructor(private readonly engine: Engine) {}

  run(lane: Lane, query: Sql): Promise<string> {
    return this.queued(lane, () => this.engine.run(lane, bind(query)));
  }

  async rows<Row>(lane: Lane, query: Sql): Promise<Row[]> {
    return (JSON.parse(await this.run(lane, query)) as Answer<Row>).data;
  }

  /** For an aggregate, which always has one row. */
  async row<Row>(lane: Lane, query: Sql): Promise<Row> {
    return (await this.rows<Row>(lane, query))[0] as Row;
  }

  insert(into: string, rows: Buffer): Promise<void> {
    return this.queued('write', () => this.engine.insert(into, rows));
  }

  private queued<T>(lane: Lane, work: () => Promise<T>): Promise<T> {
    const queue = this.queues.get(lane) ?? new LaneQueue(LANES[lane]);
    this.queues.set(lane, queue);
    return queue.run(work);
  }
}

export const unavailable = (why: string): HooklineError =>
  new HooklineError('HISTORY_UNAVAILABLE', `ClickHouse is unavailable: ${why}`);

export const resultTooLarge = (): HooklineError =>
  new HooklineError('QUERY_LIMIT', `the result is over ${ANALYST_LIMITS.resultBytes / 2 ** 20} MB: select less`);

const SETUP = ['AUTHENTICATION_FAILED', 'REQUIRED_PASSWORD', 'WRONG_PASSWORD', 'UNKNOWN_USER', 'ACCESS_DENIED'];
const LIMITS: Record<string, string> = {
  TIMEOUT_EXCEEDED: 'time',
  TOO_SLOW: 'time',
  MEMORY_LIMIT_EXCEEDED: 'memory',
  TOO_MANY_ROWS_OR_BYTES: 'size',
};

/** ClickHouse answered with an exception. `type` is its name, such as `SYNTAX_ERROR`. */
export function refusal(lane: Lane, type: string, message: string): HooklineError {
  if (SETUP.includes(type)) {
    return new HooklineError(
      'HISTORY_SETUP',
      `ClickHouse refused the user of HOOKLINE_CLICKHOUSE_URL: ${message.split('\n')[0]}`,
    );
  }
  const limit = LIMITS[type];
  if (limit && lane !== 'write' && lane !== 'upkeep') {
    return new HooklineError('QUERY_LIMIT', `the query reached its ${limit} limit: narrow it, by time if you can`);
  }
  if (lane === 'analyst' || lane === 'parser') return new HooklineError('SQL_FAILED', message.slice(0, 2000));
  return unavailable(message.slice(0, 500));
}
