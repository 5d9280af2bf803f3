import { DAY } from '@hookline/core';
import { encodeFrames, recordsOf } from './frame.ts';
import type { Partition } from './partition.ts';

/** A reader that has seen a key's value has this long to see its deletion. */
const TOMBSTONE_MS = DAY;
const SMALLEST_WORTHWHILE_BYTES = 1024 * 1024;

const compactedBytes = new WeakMap<Partition, number>();
const sizeOf = (partition: Partition) => partition.segments[0]?.size ?? 0;

/** Keeps the last record of each key, once the file has doubled, so that the work is in proportion to the writes. */
export async function compactIfGrown(partition: Partition, now: number): Promise<void> {
  if (sizeOf(partition) < Math.max(SMALLEST_WORTHWHILE_BYTES, 2 * (compactedBytes.get(partition) ?? 0))) return;
  await partition.rewrite(() => survivors(partition, now));
  compactedBytes.set(partition, sizeOf(partition));
}

async function* survivors(partition: Partition, now: number): AsyncIterable<Buffer> {
  const latest = new Map<string | undefined, number>();
  for await (const frame of partition.frames(0)) {
    for (const { key, offset } of recordsOf([frame])) latest.set(key?.toString('latin1'), offset);
  }
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  for await (const frame of partition.frames(0)) {
    for (const record of recordsOf([frame])) {
      const { key, value, offset, timestamp } = record;
      if (latest.get(key?.toString('latin1')) !== offset) continue;
      if (value === null && timestamp < now - TOMBSTONE_MS && offset < partition.end - 1) continue;
      for (const { bytes } of encodeFrames([record], offset, timestamp)) {
        pending.push(bytes);
        pendingBytes += bytes.length;
      }
    }
    if (pendingBytes < SMALLEST_WORTHWHILE_BYTES) continue;
    yield Buffer.concat(pending);
    pending = [];
    pendingBytes = 0;
  }
  yield Buffer.concat(pending);
}
