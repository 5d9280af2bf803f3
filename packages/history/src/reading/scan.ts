import { parseDeliveryId } from '@hookline/core';
import type { DeliveryFilter, ScanBatch, ScannedDelivery, ScanOptions } from '../port.ts';
import { bodiesOf, sizesOf } from './bodies.ts';
import { cursorOf } from './cursor.ts';
import { selectDeliveries } from './delivery-selection.ts';
import { walkDeliveries } from './delivery-walk.ts';
import { rowOf } from './merged-deliveries.ts';
import type { Reader } from './reader.ts';

/** A query costs much the same for this many rows as for a few. */
const STEP_ROWS = 10_000;
const BATCH_BODY_BYTES = 16 * 1024 * 1024;

const placeOf = ({ id, createdAt }: ScannedDelivery) => ({ key: parseDeliveryId(id)?.eventKey ?? '', createdAt });

export async function* scanDeliveries(
  reader: Reader,
  filter: DeliveryFilter,
  options: ScanOptions,
): AsyncGenerator<ScanBatch> {
  const { asOf, cursor, bodies, batchSize = 1000 } = options;
  const selection = await selectDeliveries(reader, filter, asOf);
  for await (const step of walkDeliveries(reader, selection, { order: 'ASC', cursor, rows: STEP_ROWS, lane: 'bulk' })) {
    const rows = step.map(
      (merged): ScannedDelivery => Object.assign(rowOf(merged), { body: null, lastSuccessAt: merged.times[3] || null }),
    );
    for await (const loaded of bodies ? withBodies(reader, rows) : [rows]) {
      while (loaded.length > 0) {
        const deliveries = loaded.splice(0, batchSize);
        const { createdAt, id } = deliveries.at(-1) as ScannedDelivery;
        yield { deliveries, cursor: cursorOf({ at: createdAt, id }) };
      }
    }
  }
}

/** Takes the rows in runs whose bodies fit a batch, so that only one run's bodies are held. */
async function* withBodies(reader: Reader, rows: ScannedDelivery[]): AsyncGenerator<ScannedDelivery[]> {
  const sizes = await sizesOf(reader, 'bulk', rows.map(placeOf));
  while (rows.length > 0) {
    let bytes = 0;
    const over = rows.findIndex((row, index) => {
      bytes += sizes.get(placeOf(row).key)?.bytes ?? 0;
      return bytes > BATCH_BODY_BYTES && index > 0;
    });
    const run = rows.splice(0, over === -1 ? rows.length : over);
    const bodies = await bodiesOf(
      reader,
      'bulk',
      run.flatMap((row) => sizes.get(placeOf(row).key) ?? []),
    );
    for (const row of run) row.body = bodies.get(placeOf(row).key) ?? null;
    yield run;
  }
}
