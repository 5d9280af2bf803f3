import { DAY } from '@hookline/core';
import type { DeliveryFilter, History } from '@hookline/history';
import type { CandidateBatch, Coverage, Walk } from './candidates.ts';

const BATCH_ROWS = 5000;

/** History's cursor before a batch, and the last delivery of that batch that is done with. */
type Cursor = { before?: string; after?: string };

/** What a replay asks of history. Ids fix a set by themselves, so no clock's error can keep one of them out. */
export function historyQuery({ deliveryIds, filter, createdAt }: Coverage): { filter: DeliveryFilter; asOf: number } {
  if (deliveryIds) return { filter: { ids: deliveryIds, tenant: filter?.tenant }, asOf: createdAt + DAY };
  return { filter: { ...filter, status: filter?.status ?? ['undelivered'] }, asOf: createdAt };
}

export async function* historyCandidates(
  history: History,
  replay: Coverage,
  { cursor, bodies }: Walk,
): AsyncIterable<CandidateBatch> {
  const { filter, asOf } = historyQuery(replay);
  const resume: Cursor = cursor ? JSON.parse(cursor) : {};
  let { before } = resume;
  // A slow replay holds about half a minute of its work in memory.
  const batchSize = Math.min(100 + Math.ceil(30 * (replay.rateLimit ?? BATCH_ROWS)), BATCH_ROWS);
  for await (const batch of history.scan(filter, { asOf, cursor: before, bodies, batchSize })) {
    const done = batch.deliveries.findIndex(({ id }) => id === resume.after) + 1;
    const candidates = batch.deliveries
      .slice(done)
      .map((row) => Object.assign(row, { again: replay.deliveryIds !== undefined || row.status === 'delivered' }));
    const start = before;
    const placeAfter = (count: number): Cursor =>
      count === candidates.length
        ? { before: batch.cursor }
        : { before: start, after: batch.deliveries[done + count - 1]?.id };
    yield { candidates, removed: 0, cursorAfter: (count) => JSON.stringify(placeAfter(count)) };
    before = batch.cursor;
  }
}
