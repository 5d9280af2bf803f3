import { Delivery, NDJSON } from '@hookline/wire';
import { stringify } from 'csv-stringify/sync';
import type { Context, SomeHandlers } from '../http/call.ts';
import { shownDelivery } from './shown-delivery.ts';

const columns = Object.keys(Delivery.shape);

/** `escape_formulas` keeps a cell that starts like a formula as text in a spreadsheet. */
const csv = (rows: Delivery[], header: boolean) => stringify(rows, { columns, header, escape_formulas: true });
const ndjson = (rows: Delivery[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export function deliveryExportHandlers({ history, registry, clock }: Context) {
  return {
    exportDeliveries({ access, query: { format, ...filter } }) {
      const batches = history.scan(access.confine(filter), { asOf: clock.now(), bodies: false, batchSize: 2000 });

      // Nothing is written before the first batch, so a history that is down still gets a problem document. A failure
      // after that breaks the connection, which no client can take for the end.
      async function* chunks() {
        let first = true;
        for await (const { deliveries } of batches) {
          const rows = deliveries.map((row) => shownDelivery(registry, row));
          yield format === 'csv' ? csv(rows, first) : ndjson(rows);
          first = false;
        }
        if (first && format === 'csv') yield csv([], true);
      }

      return { type: format === 'csv' ? 'text/csv' : NDJSON, chunks: chunks() };
    },
  } satisfies SomeHandlers;
}
