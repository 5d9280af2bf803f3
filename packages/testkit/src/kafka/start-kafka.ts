import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BrokerProcess } from './broker-process.ts';
import { clusterActions } from './cluster-actions.ts';
import { kafkaClassPath } from './jars.ts';
import { SECURE_LISTENERS, secureBroker } from './security.ts';
import { kafkaTool, QUICK_JVM, QUIET_JVM, runJava } from './tools.ts';

export const BROKER_SETTINGS = {
  'process.roles': 'broker,controller',
  'controller.listener.names': 'CONTROLLER',
  'inter.broker.listener.name': 'PLAINTEXT',
  'auto.create.topics.enable': false,
  'group.initial.rebalance.delay.ms': 0,
  'offsets.topic.num.partitions': 1,
  'offsets.topic.replication.factor': 1,
  'transaction.state.log.num.partitions': 1,
  'transaction.state.log.replication.factor': 1,
  'transaction.state.log.min.isr': 1,
  'log.index.size.max.bytes': 262_144,
  'log.cleaner.dedupe.buffer.size': 8_000_000,
};

export interface KafkaSetup {
  brokers?: 1 | 3;
  /** Adds TLS, mutual TLS and SASL listeners, and ACLs, to a single broker. See `security.ts`. */
  secure?: boolean;
  /** For benchmarks: the JVM's full compiler and default collector, which start more slowly. */
  fast?: boolean;
  /** Further lines of `server.properties`. */
  settings?: Record<string, string | number | boolean>;
}

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** A cluster of the caller's own, on loopback, from Apache's jars. */
export async function startKafka({ brokers: count = 1, secure = false, fast = false, settings = {} }: KafkaSetup = {}) {
  const classPath = await kafkaClassPath();
  const folder = await mkdtemp(join(tmpdir(), 'hookline-kafka-'));
  const protocols = { PLAINTEXT: 'PLAINTEXT', CONTROLLER: 'PLAINTEXT', ...(secure && SECURE_LISTENERS) };
  const names = Object.keys(protocols);
  const ports = await freePorts(count * names.length);
  const addressOf = (id: number, listener: string) =>
    `127.0.0.1:${ports[(id - 1) * names.length + names.indexOf(listener)]}`;
  const ids = Array.from({ length: count }, (_, index) => index + 1);
  const security = secure ? await secureBroker(folder, (listener) => addressOf(1, listener)) : undefined;
  const clusterId = `A${randomBytes(16).toString('base64url').slice(1)}`;
  const configOf = (id: number) => join(folder, `${id}.properties`);

  const jvm = [...QUIET_JVM, ...(fast ? ['-Xmx1g'] : ['-Xmx512m', ...QUICK_JVM]), '-cp', classPath, 'kafka.Kafka'];
  const nodes = ids.map(
    (id) => new BrokerProcess(id, addressOf(id, 'PLAINTEXT'), [...jvm, configOf(id)], join(folder, `${id}.log`)),
  );
  const boot = async (node: BrokerProcess) => {
    const all = {
      ...BROKER_SETTINGS,
      'node.id': node.id,
      'log.dirs': join(folder, String(node.id)),
      listeners: names.map((name) => `${name}://${addressOf(node.id, name)}`),
      'listener.security.protocol.map': Object.entries(protocols).map((pair) => pair.join(':')),
      'controller.quorum.voters': ids.map((id) => `${id}@${addressOf(id, 'CONTROLLER')}`),
      'offsets.topic.replication.factor': count,
      'transaction.state.log.replication.factor': count,
      ...security?.settings,
      ...settings,
    };
    const lines = Object.entries(all).map(([name, value]) => `${name}=${value}\n`);
    await writeFile(configOf(node.id), lines.join(''));
    const format = ['format', '-t', clusterId, '-c', configOf(node.id), ...(security?.formatArguments ?? [])];
    await runJava('kafka.tools.StorageTool', format);
    await node.start();
  };
  const stop = async () => {
    await Promise.all(nodes.map((node) => node.kill()));
    await rm(folder, { recursive: true, force: true });
  };
  const failed = (await Promise.allSettled(nodes.map(boot))).find(({ status }) => status === 'rejected');
  if (failed) {
    await stop();
    throw failed.reason;
  }

  const brokers = nodes.map(({ address }) => address);
  return {
    /** The plain listeners, where every right is granted. */
    brokers,
    /** Each has `pid`, `kill`, `start`, `restart`, `freeze` and `thaw`. */
    nodes,
    security: security?.client,
    tool: (tool: Parameters<typeof kafkaTool>[1], args: string[], input?: string | Buffer) =>
      kafkaTool(brokers, tool, args, input),
    ...clusterActions(nodes, folder),
    stop,
  };
}

export type TestKafka = Awaited<ReturnType<typeof startKafka>>;
