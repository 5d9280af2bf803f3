import { partitionOf, type Service, within } from '@hookline/core';
import { GroupReader, lossCounter, STOP_WAIT_MS } from '@hookline/log';
import { Courier } from './courier.ts';
import type { DispatcherDeps } from './deps.ts';
import { Alerts } from './health/alerts.ts';
import { Health } from './health/health.ts';
import { Intake } from './intake.ts';
import { Outbox } from './settling/outbox.ts';

/** Answers are handled between turns, so quick receivers are served over about this many warm sockets. */
const STARTS_PER_TURN = 32;
/** A turn that starts fewer has time to spare. */
const SPARE_STARTS = 8;
const READS_PER_TURN = 256;
/** When fewer webhooks than this keep the process busy, the others' records are still read at this interval. */
const FEW_LINES = 8;
const FAIR_READ_MS = 25;

/**
 * The only service that speaks to receivers. It works in turns of the event loop, and reads more records only with time
 * to spare. So a saturated process leaves its backlog in the log, while a slow webhook, which saturates nothing, has its
 * overflow parked and holds up no one behind it.
 */
export function startDispatcher(deps: DispatcherDeps): Service {
  const { log, topics, config, clock, logger } = deps;
  const alerts = new Alerts(deps);
  const health = new Health(deps, alerts);
  const outbox = new Outbox(deps, requestTurn);
  const courier = new Courier(deps, { outbox, health, onReady: requestTurn });
  const intake = new Intake(topics.backlog, logger);
  let turnRequested = false;
  let stopping = false;
  let lastReadAt = 0;

  const reader = new GroupReader(
    {
      log,
      clock,
      logger,
      group: topics.group('dispatcher'),
      topics: [topics.deliveries, topics.backlog],
      copartitioned: true,
      barrier: () => config.caughtUp(),
      onLoss: lossCounter(deps.metrics),
    },
    {
      onRecords(feed) {
        intake.offer(feed);
        requestTurn();
      },
      onRevoke({ partition }) {
        const count = log.partitionCount(topics.deliveries);
        courier.repeats.clear();
        health.forgetFailures((webhookId) => partitionOf(webhookId, count) === partition);
      },
    },
  );

  function requestTurn(): void {
    if (turnRequested) return;
    turnRequested = true;
    clock.soon(turn);
  }

  function turn(): void {
    turnRequested = false;
    if (stopping || outbox.full) return;
    const now = clock.now();
    const started = start(STARTS_PER_TURN, now);
    const othersAreOwed = courier.lines.readyCount < FEW_LINES && now - lastReadAt >= FAIR_READ_MS;
    if (mayRead() && (started < SPARE_STARTS || othersAreOwed)) {
      read(now);
      start(STARTS_PER_TURN - started, now);
    }
    if (courier.lines.readyCount > 0 || mayRead()) requestTurn();
  }

  const mayRead = () => intake.hasRecords && !courier.proofs.full;

  function start(most: number, now: number): number {
    let started = 0;
    while (started < most && courier.startNext(now)) started++;
    return started;
  }

  function read(now: number): void {
    lastReadAt = now;
    for (let count = 0; count < READS_PER_TURN; ) {
      const record = intake.next();
      if (record === undefined) return;
      for (const delivery of record.deliveries) courier.admit(delivery, record.ticket, now);
      count += record.deliveries.length;
    }
  }

  return {
    trouble: () => reader.trouble() ?? outbox.trouble ?? courier.trouble(),
    async stop() {
      stopping = true;
      health.stop();
      await courier.drain();
      await within(clock, STOP_WAIT_MS, Promise.all([outbox.flushing, alerts.written]));
      outbox.abandon();
      alerts.abandon();
      await reader.close();
    },
  };
}
