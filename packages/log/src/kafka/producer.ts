import { messageOf, SECOND, sleep, systemClock } from '@hookline/core';
import type { NewRecord } from '../port.ts';
import { Append, AppendQueue } from './append-queue.ts';
import type { Cluster } from './cluster/cluster.ts';
import type { Connection } from './cluster/connection.ts';
import { isTooLarge, isUnavailable, PATIENCE_MS, RETRY_MS, refusal, unavailable } from './cluster/failures.ts';
import { produceAnswer, produceRequest } from './protocol/produce.ts';
import { encodeBatch } from './protocol/record-batch.ts';

/** A request is closed once it holds this much. */
const REQUEST_BYTES = 4 * 1024 * 1024;
/** Longer than a cluster takes to drop a dead replica, so that a batch waiting for one is not written twice. */
const REPLICATION_MS = 12 * SECOND;
/** While no broker answers at all, there is no leader move to ride out. */
const OUTAGE_PATIENCE_MS = SECOND;
/** A failed write counts as trouble for this long. It must lapse, since a process that is not ready gets no more. */
const TROUBLE_MS = 5 * SECOND;

/**
 * Sends each broker whatever has gathered as soon as its last request is answered. A record counts as stored only when
 * an answer names its partition without an error; anything else is sent again, which can store it twice.
 */
export class Producer {
  readonly #queues = new Map<string, AppendQueue[]>();
  /** The queues that are not empty, the one served longest ago first. */
  readonly #active = new Set<AppendQueue>();
  readonly #busy = new Set<Connection>();
  /** Each request of a connection is built in the same memory, since the one before has been answered or cut off. */
  readonly #spares = new WeakMap<Connection, Buffer>();
  readonly #watchdog = setInterval(() => setImmediate(() => this.#expire()), SECOND / 2);
  #flushing = false;
  #trouble: { queue: AppendQueue; text: string; until: number } | undefined;

  constructor(private readonly cluster: Cluster) {}

  trouble(): string | undefined {
    return this.#trouble && performance.now() < this.#trouble.until ? this.#trouble.text : undefined;
  }

  append(records: readonly NewRecord[]): Promise<number[]> {
    return new Promise((resolve, reject) => {
      if (this.cluster.closed.aborted) return reject(unavailable('the log is closed'));
      if (records.length === 0) return resolve([]);
      const append = new Append(records.length, resolve, reject);
      for (const [index, record] of records.entries()) this.#activate(record).push(record, append, index);
      this.#flushSoon();
    });
  }

  close(): void {
    clearInterval(this.#watchdog);
    for (const queue of this.#active) queue.failAll(unavailable('the log is closed'));
  }

  #activate({ topic, partition }: NewRecord): AppendQueue {
    let queues = this.#queues.get(topic);
    if (!queues) {
      queues = [];
      this.#queues.set(topic, queues);
    }
    queues[partition] ??= new AppendQueue(topic, partition);
    const queue = queues[partition];
    if (queue.empty) {
      queue.progressAt = performance.now();
      this.#active.add(queue);
    }
    return queue;
  }

  /** After the I/O that is ready now, so that the calls which it causes share a request. */
  #flushSoon(): void {
    if (this.#flushing) return;
    this.#flushing = true;
    setImmediate(() => this.#flush());
  }

  #flush(): void {
    this.#flushing = false;
    const ready = new Map<Connection, AppendQueue[]>();
    for (const queue of this.#active) {
      if (queue.empty) this.#active.delete(queue);
      if (!queue.ready) continue;
      const leader = this.cluster.leaderOf(queue);
      const connection = leader && this.cluster.connection('produce', leader);
      if (!connection) void this.#findLeader(queue);
      else if (!this.#busy.has(connection) && !ready.get(connection)?.push(queue)) ready.set(connection, [queue]);
    }
    for (const [connection, queues] of ready) void this.#send(connection, queues);
  }

  async #send(connection: Connection, queues: AppendQueue[]): Promise<void> {
    const batches: { topic: string; partition: number; batch: Buffer; queue: AppendQueue }[] = [];
    const spare = this.#spares.get(connection) ?? Buffer.allocUnsafeSlow(REQUEST_BYTES);
    this.#spares.set(connection, spare);
    let bytes = 0;
    for (const queue of queues) {
      if (bytes >= REQUEST_BYTES) break;
      queue.take();
      const batch = encodeBatch(queue.sent, Date.now(), spare.subarray(bytes));
      bytes += batch.length;
      batches.push({ topic: queue.topic, partition: queue.partition, batch, queue });
      this.#active.delete(queue);
      this.#active.add(queue);
    }
    this.#busy.add(connection);
    let failure: unknown;
    try {
      const { partitions } = await connection.exchange(produceRequest(batches, REPLICATION_MS), produceAnswer);
      for (const { topic, partition, errorCode, baseOffset } of partitions) {
        this.#settle(this.#queues.get(topic)?.[partition] as AppendQueue, errorCode, baseOffset);
      }
    } catch (error) {
      failure = error;
    }
    for (const { queue } of batches) {
      if (queue.sent.length > 0) this.#retry(queue, failure ?? unavailable(`Kafka did not answer for ${queue.topic}`));
    }
    this.#busy.delete(connection);
    this.#flushSoon();
  }

  #settle(queue: AppendQueue, errorCode: number, baseOffset: number): void {
    if (errorCode === 0) {
      queue.acknowledge(baseOffset);
      queue.progressAt = performance.now();
      if (this.#trouble?.queue === queue) this.#trouble = undefined;
      return;
    }
    const error = refusal(errorCode, `write to ${queue.topic}`);
    if (isTooLarge(errorCode)) queue.tooLarge(error);
    else this.#retry(queue, error);
  }

  #retry(queue: AppendQueue, error: unknown): void {
    queue.putBack();
    queue.failure = error;
    if (isUnavailable(error)) void this.#findLeader(queue);
    else this.#giveUp(queue, error);
  }

  async #findLeader(queue: AppendQueue): Promise<void> {
    queue.resting = true;
    this.cluster.doubtLeaderOf(queue);
    if (queue.failure) await sleep(systemClock, RETRY_MS, this.cluster.closed);
    try {
      await this.cluster.refresh([queue.topic]);
      if (!this.cluster.leaderOf(queue)) queue.failure = this.cluster.whyNoLeader(queue);
    } catch (error) {
      queue.failure = error;
    }
    queue.resting = false;
    this.#flushSoon();
  }

  #expire(): void {
    const outage = this.cluster.trouble();
    for (const queue of this.#active) {
      if (queue.empty || performance.now() - queue.progressAt < (outage ? OUTAGE_PATIENCE_MS : PATIENCE_MS)) continue;
      const late = `Kafka has not acknowledged a write to ${queue.topic} in ${PATIENCE_MS / SECOND} s`;
      this.#giveUp(queue, queue.failure ?? unavailable(outage ?? late));
    }
  }

  #giveUp(queue: AppendQueue, error: unknown): void {
    queue.failAll(error);
    this.#trouble = { queue, text: messageOf(error), until: performance.now() + TROUBLE_MS };
  }
}
