import { DEFAULT_RETENTION_MS, limits, planTopics, SECOND, topicNames } from '@hookline/core';
import { FakeClock } from '@hookline/testkit/fake-clock';
import { MemoryLog } from '@hookline/testkit/memory-log';
import { diceOf } from './dice.ts';
import { MemoryHistory } from './memory-history.ts';
import { Receivers } from './receivers.ts';

export type World = Awaited<ReturnType<typeof createWorld>>;

/** Everything that outlives a process: time, the log, history and the receivers. */
export async function createWorld(seed: number) {
  const dice = diceOf(seed);
  const clock = new FakeClock();
  const log = new MemoryLog(clock);
  const topics = topicNames('hookline');
  const scheduleMs = dice
    .pick([
      [1, 2, 4],
      [2, 2],
      [1, 1, 3, 5, 8],
    ])
    .map((seconds) => seconds * SECOND);
  /** What is going wrong now. The numbers are probabilities. */
  const weather = { down: false, outages: 0, historyDown: false, failedWrites: 0, repeatedRecords: 0 };

  log.batchRecords = dice.pick([1, 3, 1000]);
  const partitions = dice.between(1, 4);
  const maxEventBytes = limits.eventBytes;
  await log.ensureTopics(
    planTopics(topics, { partitions, scheduleMs, maxEventBytes, retentionMs: DEFAULT_RETENTION_MS }),
  );
  return {
    dice,
    clock,
    log,
    topics,
    scheduleMs,
    maxEventBytes,
    weather,
    masterKey: Buffer.alloc(32),
    leaseMs: 20,
    history: new MemoryHistory(),
    receivers: new Receivers(dice),
    /** Changes what a process is given, to plant a bug. */
    tamper: (connection) => connection,
  };
}
