import { randomUUID } from 'node:crypto';
import { sleep, systemClock } from '@hookline/core';
import type { Batch, PartitionRange, TopicPartition } from '../../port.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { check, patiently, unavailable } from '../cluster/failures.ts';
import { rangesOf } from '../cluster/offsets.ts';
import { committedBatches } from '../protocol/committed-batches.ts';
import { type Fetched, fetchAnswer, fetchRequest } from '../protocol/fetch.ts';
import { ErrorCode } from '../protocol/messages.ts';
import { LONG_POLL_MS } from './fetcher.ts';

/** `Log.read`: plain fetches from the partition's leader, with no group. */
export async function* read(
  cluster: Cluster,
  { topic, partition }: TopicPartition,
  from: number,
  to: number,
  signal?: AbortSignal,
): AsyncGenerator<Batch> {
  const at = { topic, partition };
  const follows = to === Number.POSITIVE_INFINITY;
  // A read of what is there never waits at the broker, so all such reads can share a connection.
  const channel = follows ? randomUUID() : 'read';
  const ending = new AbortController();
  const end = () => {
    ending.abort();
    if (follows) cluster.release(channel);
  };
  const signals = signal ? [signal, cluster.closed] : [cluster.closed];
  for (const each of signals) each.addEventListener('abort', end);

  const ask = <T>(work: () => Promise<T>) =>
    patiently(ending.signal, async (again) => {
      await cluster.partitionsOf(topic, again);
      ending.signal.throwIfAborted();
      return work();
    });
  const range = async () => (await ask(() => rangesOf(cluster, [at])))[0] as PartitionRange;

  try {
    if (signal?.aborted || from >= to) return;
    const stop = follows ? to : Math.min(to, (await range()).end);
    for (let next = from; next < stop; ) {
      const fetched = await ask(() => fetchOnce(cluster, channel, { ...at, next }, follows));
      if (fetched.errorCode === ErrorCode.offsetOutOfRange) {
        const { start } = await range();
        if (next >= start) await sleep(systemClock, LONG_POLL_MS, ending.signal);
        next = Math.max(next, start);
        continue;
      }
      for (const batch of committedBatches(fetched, next)) {
        if (signal?.aborted) return;
        next = batch.next;
        yield next <= stop
          ? batch
          : { ...at, records: batch.records.filter(({ offset }) => offset < stop), next: stop };
        if (next >= stop) return;
      }
    }
  } catch (error) {
    if (!signal?.aborted) throw cluster.closed.aborted ? unavailable('the log is closed') : error;
  } finally {
    for (const each of signals) each.removeEventListener('abort', end);
    end();
  }
}

async function fetchOnce(
  cluster: Cluster,
  channel: string,
  wanted: TopicPartition & { next: number },
  waits: boolean,
): Promise<Fetched> {
  const leader = cluster.leaderOf(wanted);
  if (!leader) throw cluster.whyNoLeader(wanted);
  const request = fetchRequest([wanted], waits ? LONG_POLL_MS : 0);
  const { partitions, throttleMs } = await cluster.connection(channel, leader).exchange(request, fetchAnswer);
  const [fetched] = partitions;
  // A broker answers a client that is over its quota with nothing.
  if (!fetched && throttleMs > 0) return fetchOnce(cluster, channel, wanted, waits);
  if (fetched?.errorCode === ErrorCode.offsetOutOfRange) return fetched;
  check(fetched?.errorCode ?? 0, `read ${wanted.topic}`);
  if (fetched && (waits || fetched.data.length > 0)) return fetched;
  throw unavailable(`cannot read ${wanted.topic}: its leader has not caught up to offset ${wanted.next}`);
}
