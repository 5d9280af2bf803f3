import { cancellationOf, type Fact, SECOND, type Service, type Topics } from '@hookline/core';
import { consumeInOrder, lossCounter, type Records } from '@hookline/log';
import { Counter, Gauge } from 'prom-client';
import type { RecorderDeps } from './deps.ts';
import { Gaps } from './gaps.ts';

/** Each insert makes a part, which ClickHouse must merge; and an attempt is to be visible within a second. */
const REST_MS = 500;
/** After a quiet time, a quick receiver's answer still joins the batch of its event. */
const LINGER_MS = 100;
/** Fetching each fact as it comes would take a request to Kafka for every event. */
const GATHER_MS = 50;
const BATCH_BYTES = 20 * 1024 * 1024;

/** A server's recorders share the work. Each embedded store reads everything, so that none holds only a part. */
export async function recorderGroup(
  topics: Topics,
  history: Pick<RecorderDeps['history'], 'kind' | 'storeId'>,
): Promise<string> {
  return topics.group(history.kind === 'server' ? 'recorder' : `recorder.${await history.storeId()}`);
}

/** Copies the attempts topic into history. While ClickHouse is down the facts wait in the topic. */
export async function startRecorder(deps: RecorderDeps): Promise<Service> {
  const { log, topics, history, config, clock, logger, metrics } = deps;
  const group = await recorderGroup(topics, history);
  const gaps = new Gaps(deps, group);
  const countLoss = lossCounter(metrics);

  /** When the oldest record in hand was written. */
  let oldestAt: number | undefined;
  new Gauge({
    name: 'hookline_history_lag_seconds',
    help: 'The age of the oldest fact that this recorder has in hand and has not stored yet.',
    registers: [metrics],
    collect() {
      this.set(Math.max(0, clock.now() - (oldestAt ?? Number.POSITIVE_INFINITY)) / SECOND);
    },
  });
  const stored = new Counter({
    name: 'hookline_history_facts_total',
    help: 'Facts stored in history.',
    registers: [metrics],
  });

  function isErased(fact: Fact): boolean {
    if (fact.kind === 'audit') return false;
    // An erasure names a tenant or events, never a webhook.
    const subject = fact.kind === 'event' ? { ...fact, eventId: fact.id, webhookId: '' } : fact;
    return cancellationOf(config.cancellations(subject.tenant, subject.eventId), subject)?.erases === true;
  }

  let handledAt = Number.NEGATIVE_INFINITY;

  async function handle(gathered: Records[]): Promise<void> {
    const records = gathered.flatMap((partition) => partition.records);
    oldestAt = records.reduce((oldest, { timestamp }) => Math.min(oldest, timestamp), Number.POSITIVE_INFINITY);
    await gaps.noteBefore(gathered);
    await config.caughtUp();
    // Only the facts of events from before the latest erasure can be erased ones, so only those are decoded here.
    const erasedUpTo = config.rules.listCancellations({ erases: true, limit: 1 }).data[0]?.createdAt;
    const recorded = await history.recordBundles(
      records.flatMap(({ value }) => value ?? []),
      erasedUpTo,
    );
    const late = recorded.held.filter((fact) => !isErased(fact));
    if (late.length > 0) await history.record(late);

    if (recorded.foreign > 0)
      logger.error(
        { topic: topics.attempts, records: recorded.foreign },
        'passing over records that Hookline did not write',
      );
    stored.inc(recorded.stored + late.length);
    handledAt = clock.now();
    // A backlog goes straight on with its next batch, and must not look caught up in between.
    const finished = oldestAt;
    clock.after(REST_MS + LINGER_MS, () => {
      if (oldestAt === finished) oldestAt = undefined;
    });
  }

  const consuming = consumeInOrder({
    log,
    clock,
    logger,
    group,
    topics: [topics.attempts],
    what: 'write to history',
    maxBytes: BATCH_BYTES,
    lends: true,
    gatherMs: GATHER_MS,
    lingerMs: () => Math.max(LINGER_MS, REST_MS - Math.abs(clock.now() - handledAt)),
    handle,
    onLoss(at, from, to) {
      countLoss(at, from, to);
      gaps.lost(at.partition);
    },
  });
  return {
    trouble: () => history.trouble() ?? consuming.trouble(),
    stop() {
      gaps.stop();
      return consuming.stop();
    },
  };
}
