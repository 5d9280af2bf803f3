import { encodeBundles, HooklineError, SECOND, systemClock, within } from '@hookline/core';
import { runAnalystQuery } from './analyst/analyst.ts';
import { EngineProcess } from './clickhouse/embedded/engine-process.ts';
import { ClickHouse, type Engine } from './clickhouse/engine.ts';
import { Connection } from './connection.ts';
import type { History, HistoryOptions } from './port.ts';
import { auditPage } from './reading/audit.ts';
import { countDeliveries, deliveryDetail, deliveryPage, lastSuccesses, replayOutcomes } from './reading/deliveries.ts';
import { eventDetails, eventPage } from './reading/events.ts';
import { overview, webhookActivity } from './reading/figures.ts';
import type { Reader } from './reading/reader.ts';
import { scanDeliveries } from './reading/scan.ts';
import { readNotes, writeNotes } from './schema/notes.ts';
import { erase } from './writing/erase.ts';
import { FactWriter, type Writer } from './writing/fact-writer.ts';

/** How long a start waits for a server's first answer. Delivery does not need history, so it then goes on without. */
const FIRST_ANSWER_MS = 2 * SECOND;

async function connect({ url, dir }: HistoryOptions): Promise<{ engine: Engine; db: ClickHouse; writer: Writer }> {
  if (url !== undefined) {
    const engine = (await import('./clickhouse/server.ts')).serverEngine(url);
    const db = new ClickHouse(engine);
    return { engine, db, writer: new FactWriter(db) };
  }
  if (dir === undefined) throw new HooklineError('HISTORY_SETUP', "history needs a server's URL or a folder");
  const engine = new EngineProcess(dir);
  return { engine, db: new ClickHouse(engine), writer: engine };
}

export async function openHistory(options: HistoryOptions): Promise<History> {
  const { engine, db, writer } = await connect(options);
  const connection = new Connection(db, options.retention, options.logger);
  const kind = options.url === undefined ? 'embedded' : 'server';
  const read = <T>(work: (reader: Reader) => Promise<T>) =>
    connection.use(({ retention }) =>
      work({ db, rowsAfter: Date.now() - retention.rowsMs, bodiesAfter: Date.now() - retention.bodiesMs }),
    );

  const history: History = {
    kind,
    trouble: () => connection.trouble(),
    ready: async () => void (await connection.ready),
    storeId: async () => (await connection.ready).id,
    wholeSince: () => read(async () => (await readNotes(db)).wholeSince),
    markWholeSince: (wholeSince) => connection.use(() => writeNotes(db, { wholeSince })),
    record: async (facts) => void (await history.recordBundles(encodeBundles(facts))),
    recordBundles: (values, holdUpTo) => connection.use(() => writer.write(values, holdUpTo)),
    deliveries: (filter, page) => read((reader) => deliveryPage(reader, filter, page)),
    delivery: (id) => read((reader) => deliveryDetail(reader, id)),
    countDeliveries: (filter, { asOf } = {}) => read((reader) => countDeliveries(reader, filter, asOf)),
    async *scan(filter, scan) {
      yield* await read(async (reader) => scanDeliveries(reader, filter, scan));
    },
    lastSuccesses: (deliveries) => read((reader) => lastSuccesses(reader, deliveries)),
    replayOutcomes: (replayIds) => read((reader) => replayOutcomes(reader, replayIds)),
    events: (filter, page) => read((reader) => eventPage(reader, filter, page)),
    event: (id, { tenant } = {}) => read((reader) => eventDetails(reader, id, tenant)),
    overview: (query) => read((reader) => overview(reader, query)),
    webhookActivity: (webhookIds, range) => read((reader) => webhookActivity(reader, webhookIds, range)),
    audit: (filter, page) => read((reader) => auditPage(reader, filter, page)),
    sql: (query) => connection.use(() => runAnalystQuery(db, query)),
    erase: (erasure) => connection.use(() => writer.forget().then(() => erase(db, erasure))),
    async close() {
      connection.close();
      await writer.close();
      await engine.close();
    },
  };

  try {
    await (kind === 'server' ? within(systemClock, FIRST_ANSWER_MS, connection.ready) : connection.use(async () => {}));
    return history;
  } catch (error) {
    await history.close();
    throw error;
  }
}
