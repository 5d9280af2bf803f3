import { limits, messageOf } from '@hookline/core';
import type { NewRecord } from '@hookline/log';
import type { ApiDeps } from '../deps.ts';
import { unavailable } from '../http/problem.ts';

/** Requests that arrive close together share a partition, and so one write. */
const PARTITION_TURN_MS = 16;
/** Beyond this, memory would grow for as long as the log is slower than the publishers. */
const MOST_WAITING_BYTES = 256 * 1024 * 1024;

/** Appends events to the events topic, and resolves once they are durable. */
export function eventsWriter({ log, topics, clock }: Pick<ApiDeps, 'log' | 'topics' | 'clock'>) {
  const topic = topics.events;
  let waitingBytes = 0;

  return async (bodies: readonly Buffer[]): Promise<void> => {
    if (waitingBytes > MOST_WAITING_BYTES) throw unavailable('too many events are waiting for the log; slow down');
    const partitions = log.partitionCount(topic);
    const turn = Math.floor(clock.now() / PARTITION_TURN_MS);
    let bytes = 0;
    const records = bodies.map((value): NewRecord => {
      const partition = (turn + Math.floor(bytes / limits.bundleBytes)) % partitions;
      bytes += value.length;
      return { topic, partition, value };
    });
    waitingBytes += bytes;
    try {
      await log.append(records);
    } catch (error) {
      throw unavailable(`the log cannot be written, so send this again: ${messageOf(error)}`);
    } finally {
      waitingBytes -= bytes;
    }
  };
}
