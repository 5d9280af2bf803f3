import { HooklineError, messageOf } from '@hookline/core';
import type { Batch, LogRecord } from '../../port.ts';
import { type Fetched, PARTITION_FETCH_BYTES } from './fetch.ts';
import { storedBatches } from './record-batch.ts';

/** So that a flood of tiny records is cut into batches too. */
const RECORD_OVERHEAD_BYTES = 32;

/**
 * What a fetch holds from offset `from` on, less the aborted transactions. It is decoded as it is taken, since a
 * megabyte of compressed batches can hold hundreds. At a batch that cannot be decoded it gives all that came before,
 * and then throws.
 */
export function* committedBatches(fetched: Fetched, from: number): Generator<Batch, void> {
  const { topic, partition } = fetched;
  // The broker lists them by their end, which differs from the order of their start where they overlap.
  const upcoming = fetched.aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<bigint | undefined>();
  let records: LogRecord[] = [];
  let bytes = 0;
  let next = from;
  let given = from;
  const take = (): Batch => {
    const batch = { topic, partition, records, next };
    [records, bytes, given] = [[], 0, next];
    return batch;
  };

  let failure: HooklineError | undefined;
  try {
    for (const stored of storedBatches(fetched.data)) {
      for (let last = upcoming.at(-1); last && last.firstOffset < stored.next; last = upcoming.at(-1)) {
        aborting.add(last.producerId);
        upcoming.pop();
      }
      if (stored.control) aborting.delete(stored.producerId);
      else if (!aborting.has(stored.producerId)) {
        for (const record of stored.decode()) {
          if (record.offset < next) continue;
          if (bytes >= PARTITION_FETCH_BYTES) yield take();
          records.push(record);
          bytes += RECORD_OVERHEAD_BYTES + (record.value?.length ?? 0);
          next = record.offset + 1;
        }
      }
      next = Math.max(next, stored.next);
    }
  } catch (cause) {
    const where = `offset ${next} of ${topic}, partition ${partition}`;
    failure = new HooklineError('UNREADABLE_BATCH', `cannot read the batch at ${where}: ${messageOf(cause)}`, {
      cause,
    });
  }
  if (next > given) yield take();
  if (failure) throw failure;
}
