import { setMaxListeners } from 'node:events';
import { HooklineError, messageOf, SECOND, sleep, systemClock } from '@hookline/core';
import type { TopicPartition } from '../../port.ts';
import type { KafkaOptions } from '../options.ts';
import { type Address, type Answers, addressText, ErrorCode } from '../protocol/messages.ts';
import { Connection } from './connection.ts';
import { isUnavailable, refusal, unavailable } from './failures.ts';

const WATCH_MS = SECOND;

export interface TopicState {
  /** By partition; a node id, or -1 while there is no leader. Empty with a `failure`. */
  leaders: number[];
  replicationFactor: number;
  failure?: HooklineError;
}

/** Which brokers there are and which of them leads each partition, kept fresh, and the connections to them. */
export class Cluster {
  readonly #closing = new AbortController();
  readonly closed = this.#closing.signal;
  readonly #seeds: Address[];
  readonly #connections = new Map<string, Connection>();
  readonly #topics = new Map<string, TopicState>();
  readonly #watched = new Set<string>();
  readonly #refreshes = new Map<string, Promise<Answers['Metadata']>>();
  #brokers = new Map<number, Address>();
  #lastToAnswer: Address | undefined;
  #trouble: string | undefined;

  constructor(readonly options: KafkaOptions) {
    setMaxListeners(0, this.closed);
    this.#seeds = options.brokers.map(parseAddress);
    void this.#watch();
  }

  trouble(): string | undefined {
    return this.#trouble;
  }

  /** Requests with the same `channel` share one socket to each broker. */
  connection(channel: string, address: Address): Connection {
    const key = `${channel} ${address.host} ${address.port}`;
    const connection = this.#connections.get(key) ?? new Connection(address, this.options, this.closed);
    this.#connections.set(key, connection);
    return connection;
  }

  release(channel: string): void {
    for (const [key, connection] of this.#connections) {
      if (!key.startsWith(`${channel} `)) continue;
      connection.hangUp();
      this.#connections.delete(key);
    }
  }

  /** As of the last refresh. */
  topic(name: string): TopicState | undefined {
    return this.#topics.get(name);
  }

  /** As of the last refresh. */
  leaderOf({ topic, partition }: TopicPartition): Address | undefined {
    return this.#brokers.get(this.#topics.get(topic)?.leaders[partition] ?? -1);
  }

  /** Why `leaderOf` has no answer. */
  whyNoLeader({ topic, partition }: TopicPartition): HooklineError {
    return this.#topics.get(topic)?.failure ?? unavailable(`partition ${partition} of ${topic} has no leader`);
  }

  /** Throws for a topic that is missing or hidden from this user. */
  async partitionsOf(topic: string, fresh = false): Promise<TopicPartition[]> {
    if (fresh || !this.topic(topic)?.leaders.length) await this.refresh([topic]);
    const { leaders = [], failure } = this.topic(topic) ?? {};
    if (failure) throw failure;
    return leaders.map((_, partition) => ({ topic, partition }));
  }

  /** Reads the state of these topics now, and every second from then on. */
  refresh(topics: readonly string[]): Promise<Answers['Metadata']> {
    const key = topics.join();
    const refresh = this.#refreshes.get(key) ?? this.#load(topics).finally(() => this.#refreshes.delete(key));
    this.#refreshes.set(key, refresh);
    return refresh;
  }

  /** A broker that is cut off from the controller still calls itself the leader, so another is asked from now on. */
  doubtLeaderOf(at: TopicPartition): void {
    const leader = this.leaderOf(at);
    if (!leader || !this.#lastToAnswer || addressText(leader) !== addressText(this.#lastToAnswer)) return;
    const brokers = [...this.#brokers.values()];
    this.#lastToAnswer = brokers[(brokers.indexOf(leader) + 1) % brokers.length];
  }

  /** Asks the broker that answered last, and failing that all the others at once. */
  async askAny<Api extends keyof Answers>(api: Api, body: object): Promise<Answers[Api]> {
    const ask = async (address: Address) => {
      const answer = await this.connection('metadata', address).call(api, body);
      this.#lastToAnswer ??= address;
      return answer;
    };
    const first = this.#lastToAnswer;
    const failures: Error[] = [];
    try {
      if (first) return await ask(first);
    } catch (error) {
      this.#lastToAnswer = undefined;
      failures.push(error as Error);
    }
    const all = new Map([...this.#seeds, ...this.#brokers.values()].map((address) => [addressText(address), address]));
    if (first) all.delete(addressText(first));
    return Promise.any([...all.values()].map(ask)).catch(({ errors }: AggregateError) => {
      failures.push(...errors);
      throw failures.find((failure) => !isUnavailable(failure)) ?? failures[0];
    });
  }

  close(): void {
    this.#closing.abort();
    for (const connection of this.#connections.values()) connection.hangUp();
  }

  async #load(topics: readonly string[]): Promise<Answers['Metadata']> {
    // An empty list would ask for every topic of the cluster.
    const names = topics.length > 0 ? topics : [OFFSETS_TOPIC];
    const answer = await this.askAny('Metadata', { topics: names, allowAutoTopicCreation: false }).catch((error) => {
      this.#note(messageOf(error));
      throw error;
    });
    if (answer.brokers.length === 0) throw unavailable('no Kafka broker is ready yet');
    this.#note(undefined);
    this.#setBrokers(answer.brokers);
    for (const metadata of answer.topicMetadata) {
      this.#topics.set(metadata.topic, topicState(metadata));
      if (metadata.topicErrorCode === 0) this.#watched.add(metadata.topic);
      else this.#watched.delete(metadata.topic);
    }
    return answer;
  }

  /** Requests to a broker that the cluster has dropped fail now, since a dead machine never closes its sockets. */
  #setBrokers(brokers: Answers['Metadata']['brokers']): void {
    const dropped = new Set([...this.#brokers.values()].map(addressText));
    for (const broker of brokers) dropped.delete(addressText(broker));
    this.#brokers = new Map(brokers.map(({ nodeId, host, port }) => [nodeId, { host, port }]));
    if (dropped.size === 0) return;
    for (const connection of this.#connections.values()) {
      if (dropped.has(addressText(connection.address))) connection.hangUp();
    }
  }

  #note(trouble: string | undefined): void {
    if (this.closed.aborted) return;
    if (trouble && !this.#trouble) this.options.logger.warn({}, trouble);
    if (!trouble && this.#trouble) this.options.logger.info({}, 'Kafka answers again');
    this.#trouble = trouble;
  }

  /** Notices an outage, a recovery and new partitions even while nothing else is asked. */
  async #watch(): Promise<void> {
    for (;;) {
      await sleep(systemClock, WATCH_MS, this.closed);
      if (this.closed.aborted) return;
      await this.refresh([...this.#watched]).catch(() => {});
    }
  }
}

/** Kafka's own, which holds the groups' offsets. */
export const OFFSETS_TOPIC = '__consumer_offsets';

function topicState(metadata: Answers['Metadata']['topicMetadata'][number]): TopicState {
  const { topic, topicErrorCode, partitionMetadata } = metadata;
  const state: TopicState = { leaders: [], replicationFactor: partitionMetadata[0]?.replicas.length ?? 0 };
  for (const { partitionId, leader } of partitionMetadata) state.leaders[partitionId] = leader;
  if (topicErrorCode === ErrorCode.unknownTopicOrPartition) {
    state.failure = new HooklineError('UNKNOWN_TOPIC', `Kafka has no topic ${topic}`);
  } else if (topicErrorCode !== 0) state.failure = refusal(topicErrorCode, `see the topic ${topic}`);
  return state;
}

function parseAddress(text: string): Address {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^\s:/]+)):(\d+)$/.exec(text.trim()) ?? [];
  const host = bracketed ?? plain;
  if (host && Number(port) > 0 && Number(port) < 65_536) return { host, port: Number(port) };
  throw new HooklineError('BAD_SETTING', `the Kafka broker "${text}" is not host:port`);
}
