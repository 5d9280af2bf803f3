import { type Clock, HooklineError, sleep } from '@hookline/core';
import type { ConsumeOptions, Consumer, Log, NewRecord } from '@hookline/log';
import type { World } from './world.ts';

const unavailable = () => new HooklineError('LOG_UNAVAILABLE', 'a simulated failure');

/**
 * One process's way to the log: everything takes time, and whatever the port allows to go wrong does. All of it runs
 * on the process's clock, so a crash stops it midway. The result's `consumers` are the memberships that it leaves behind.
 */
export function connect({ log, dice, weather }: World, clock: Clock) {
  const consumers: Consumer[] = [];
  const latencyMs = () => (dice.chance(0.03) ? dice.between(20, 400) : dice.between(0, 3));
  const travel = () => sleep(clock, latencyMs());
  const fails = () => weather.down || dice.chance(weather.failedWrites);

  const asking =
    (method: 'listTopics' | 'ranges' | 'offsetsAt' | 'committed' | 'ensureTopics') =>
    async (...args) => {
      await travel();
      if (weather.down) throw unavailable();
      const answer = await log[method](...args);
      await travel();
      return answer;
    };

  /** Partitions are written one after another, so a failure or a crash can leave any of them stored. */
  async function append(records: readonly NewRecord[]) {
    const offsets = new Map<NewRecord, number>();
    const partitions = new Map<string, NewRecord[]>();
    for (const record of records) {
      const key = `${record.topic}/${record.partition}`;
      partitions.set(key, [...(partitions.get(key) ?? []), record]);
    }
    const failing = fails();
    const writes = [...partitions.values()].map(async (part) => {
      await travel();
      if (failing && (weather.down || dice.chance(0.5))) return;
      if (dice.chance(weather.repeatedRecords)) await log.append(part);
      for (const [index, offset] of (await log.append(part)).entries()) offsets.set(part[index], offset);
    });
    await Promise.all(writes);
    await travel();
    if (failing) throw unavailable();
    return records.map((record) => offsets.get(record));
  }

  /** News from the group comes late and in order, so a member goes on working on a partition that it has lost. */
  function consume(options: ConsumeOptions): Consumer {
    let open = true;
    let lastArrival = 0;
    const later = (callback: () => void) => {
      lastArrival = Math.max(lastArrival, clock.now() + latencyMs());
      clock.after(lastArrival - clock.now(), () => open && callback());
    };
    const consumer = log.consume({
      ...options,
      onBatch: (batch) => later(() => options.onBatch(batch)),
      onRevoke: (at) =>
        later(() => {
          options.onRevoke(at);
          consumer.resume(at);
        }),
    });
    consumers.push(consumer);
    return {
      ...consumer,
      async commit(offsets) {
        await travel();
        const failing = fails();
        if (!failing || dice.chance(0.5)) await consumer.commit(offsets);
        await travel();
        if (failing) throw unavailable();
      },
      close() {
        open = false;
        return consumer.close();
      },
    };
  }

  const connection: Log = {
    trouble: () => (weather.down ? 'the log is down' : undefined),
    partitionCount: log.partitionCount,
    ensureTopics: asking('ensureTopics'),
    listTopics: asking('listTopics'),
    ranges: asking('ranges'),
    offsetsAt: asking('offsetsAt'),
    committed: asking('committed'),
    append,
    consume,
    async *read(at, from, to, signal) {
      for await (const batch of log.read(at, from, to, signal)) {
        await travel();
        if (weather.down) throw unavailable();
        yield batch;
      }
    },
    close: async () => {},
  };
  return { log: connection, consumers };
}
