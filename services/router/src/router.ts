import type { Clock, Config, Logger, Service, Topics } from '@hookline/core';
import {
  type ConsumeOptions,
  consumeInOrder,
  deliveryRecords,
  factRecords,
  type Log,
  lossCounter,
  type Records,
  sharedCounter,
} from '@hookline/log';
import type { Registry } from 'prom-client';
import { jsonReader, type RecordReader } from './record-reader.ts';
import { RoundPace } from './round-pace.ts';
import { Routing } from './routing.ts';

/** Small enough that one round does not hold the event loop for long. */
const ROUND_BYTES = 1024 * 1024;
/** A round that fans out widely is written in parts, so that its memory does not grow with the number of webhooks. */
const DELIVERIES_PER_WRITE = 10_000;

export interface RouterDeps {
  log: Log;
  topics: Topics;
  config: Pick<Config, 'caughtUp' | 'subscribers' | 'cancellations'>;
  clock: Clock;
  logger: Logger;
  metrics: Registry;
  maxEventBytes: number;
}

/** A topic to take events from. */
export interface Input extends Pick<ConsumeOptions, 'group' | 'startAt'> {
  topic: string;
  read: RecordReader;
  /** `read` may have to wait, so each partition is routed apart from the others. */
  waits?: boolean;
}

/** Routes the events topic. Without a reader, its records are JSON. */
export function startRouter(deps: RouterDeps & { read?: RecordReader }): Service {
  const { topics, read } = deps;
  return routeTopic(deps, {
    topic: topics.events,
    group: topics.group('router'),
    read: read ?? jsonReader(deps.maxEventBytes),
    waits: read !== undefined,
  });
}

/** Turns each record into a delivery for every matching webhook, or into an invalid record, and tells history. */
export function routeTopic(deps: RouterDeps, input: Input): Service {
  const { log, topics, config, clock, logger, metrics, maxEventBytes } = deps;
  const events = sharedCounter(
    metrics,
    'hookline_events_total',
    'Events read, by whether a webhook matched.',
    'result',
  );
  const invalid = sharedCounter(metrics, 'hookline_invalid_records_total', 'Records that are no valid event.');

  async function write(routing: Routing): Promise<void> {
    // Taken out, so that they are collected young while the log is written.
    await log.append([
      ...deliveryRecords(log, topics.deliveries, routing.deliveries.splice(0)),
      ...factRecords(log, topics, routing.facts.splice(0), clock.now()),
      ...routing.invalid.map((record) => ({ topic: topics.invalid, partition: 0, ...record })),
    ]);
    events.inc({ result: 'routed' }, routing.routed);
    events.inc({ result: 'unmatched' }, routing.unmatched);
    invalid.inc(routing.invalid.length);
  }

  // A round that is tried again goes on after its last written part.
  const written = new WeakMap<Records, number>();

  const pace = new RoundPace();

  async function handle(gathered: Records[]): Promise<void> {
    pace.began(
      gathered.reduce((sum, { records }) => sum + records.length, 0),
      clock.now(),
    );
    let routing = new Routing(config, maxEventBytes, clock.now());
    for (const [place, part] of gathered.entries()) {
      const from = written.get(part) ?? 0;
      for (const record of part.records) {
        if (record.offset < from) continue;
        const read = input.read(record, part);
        routing.add('then' in read ? await read : read, record, part);
        if (routing.deliveries.length < DELIVERIES_PER_WRITE) continue;
        await write(routing);
        for (const earlier of gathered.slice(0, place)) written.set(earlier, Number.POSITIVE_INFINITY);
        written.set(part, record.offset + 1);
        routing = new Routing(config, maxEventBytes, clock.now());
      }
    }
    await write(routing);
  }

  return consumeInOrder({
    log,
    clock,
    logger,
    group: input.group,
    topics: [input.topic],
    startAt: input.startAt,
    apart: input.waits,
    barrier: () => config.caughtUp(),
    onLoss: lossCounter(metrics),
    what: `route ${input.topic}`,
    maxBytes: ROUND_BYTES,
    lingerMs: () => pace.waitMs(clock.now()),
    handle,
  });
}
