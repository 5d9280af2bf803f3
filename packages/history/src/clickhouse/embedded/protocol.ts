import type { Lane } from '../lanes.ts';
import type { Statement } from '../sql.ts';

/** What Hookline asks of the process that runs embedded ClickHouse. */
export type Call =
  | { kind: 'open'; dir: string }
  | { kind: 'run'; lane: Lane; statement: Statement }
  | { kind: 'insert'; into: string; rows: Buffer }
  /** The bundles lie end to end in a file of the spool. */
  | { kind: 'write'; file: string; lengths: number[]; holdUpTo: number | undefined }
  | { kind: 'forget' }
  | { kind: 'close' };

export type Request = Call & { id: number };
export type Reply = { id: number; result?: unknown; error?: { code: string; message: string } };
