import { availableParallelism } from 'node:os';
import { HooklineError } from '@hookline/core';

const MB = 1024 * 1024;

export const ANALYST_LIMITS = { seconds: 15, memoryBytes: 320 * MB, rows: 10_000, resultBytes: 16 * MB } as const;

const HALF_THE_CORES = Math.min(Math.ceil(availableParallelism() / 2), 8);

const COMMON = {
  session_timezone: 'UTC',
  output_format_json_quote_64bit_integers: 0,
  max_query_size: 4 * MB,
  // A row's partition follows from its sort key, so FINAL has nothing to find in another.
  do_not_merge_across_partitions_select_final: 1,
  // Both cost more than they save on queries as short as ours.
  compile_expressions: 0,
  compile_aggregate_expressions: 0,
  compile_sort_description: 0,
};

const READING = {
  ...COMMON,
  max_memory_usage: 320 * MB,
  max_bytes_before_external_group_by: 96 * MB,
  max_bytes_before_external_sort: 96 * MB,
  // Reading newest first then opens a part only when its turn comes.
  read_in_order_use_virtual_row: 1,
};

/** Each kind of work has connections, a queue and settings of its own, so that no kind waits for another. */
export const LANES = {
  write: {
    connections: 1,
    waiting: Number.POSITIVE_INFINITY,
    settings: {
      ...COMMON,
      max_threads: 1,
      async_insert: 0,
      input_format_parallel_parsing: 0,
      optimize_on_insert: 0,
      max_partitions_per_insert_block: 0,
      min_insert_block_size_bytes: 32 * MB,
    },
  },
  /** Its reads are many and small, and not worth handing to a pool of threads. */
  lookup: {
    connections: 3,
    waiting: 1000,
    settings: { ...READING, max_execution_time: 20, local_filesystem_read_method: 'pread' },
  },
  /** Scans, counts, figures and text search. */
  bulk: { connections: 2, waiting: 200, settings: { ...READING, max_execution_time: 25 } },
  /** Migrations and erasures. */
  upkeep: { connections: 1, waiting: Number.POSITIVE_INFINITY, settings: { ...COMMON, max_threads: HALF_THE_CORES } },
  /** Reads an analyst's text, without running it. */
  parser: { connections: 1, waiting: 100, settings: { ...READING, max_execution_time: 5 } },
  analyst: {
    connections: 1,
    waiting: 8,
    settings: {
      ...READING,
      output_format_json_quote_64bit_integers: 1,
      date_time_output_format: 'iso',
      max_threads: HALF_THE_CORES,
      max_block_size: 8192,
      max_execution_time: ANALYST_LIMITS.seconds,
      max_memory_usage: ANALYST_LIMITS.memoryBytes,
      max_temporary_data_on_disk_size_for_query: 2048 * MB,
      max_result_rows: ANALYST_LIMITS.rows + 1,
      max_result_bytes: ANALYST_LIMITS.resultBytes,
      result_overflow_mode: 'break',
      // Last, since it forbids every later change.
      readonly: 1,
    },
  },
} as const;

export type Lane = keyof typeof LANES;

/** Runs work in order of arrival, within the lane's connections. */
export class LaneQueue {
  private running = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly size: { connections: number; waiting: number }) {}

  async run<T>(work: () => Promise<T>): Promise<T> {
    if (this.running < this.size.connections) this.running++;
    else if (this.waiting.length < this.size.waiting) await new Promise<void>((start) => this.waiting.push(start));
    else throw new HooklineError('HISTORY_BUSY', `${this.size.waiting} queries are waiting already: try again shortly`);
    try {
      return await work();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }
}
