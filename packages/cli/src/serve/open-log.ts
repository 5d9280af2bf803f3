import { type Logger, planTopics, systemClock, type TopicSpec, topicNames } from '@hookline/core';
import type { Log } from '@hookline/log';
import type { MasterKeys } from '../data-folder/keys.ts';
import { layoutOf } from '../data-folder/layout.ts';
import type { Settings } from '../settings/check.ts';

const KAFKA_PARTITIONS = 6;
/** One process reads them all, so more would only mean more files to flush. */
const EMBEDDED_PARTITIONS = 2;
/** How long a process may trust what it has read of the config topic, when others write to it too. */
const SHARED_LEASE_MS = 20;

export const topicSpecs = (settings: Settings): TopicSpec[] =>
  planTopics(topicNames(settings.topicPrefix), {
    partitions: settings.partitions ?? (settings.kafkaBrokers ? KAFKA_PARTITIONS : EMBEDDED_PARTITIONS),
    scheduleMs: settings.retrySchedule,
    maxEventBytes: settings.maxEventBytes,
    retentionMs: {
      events: settings.eventsRetention,
      deliveries: settings.deliveriesRetention,
      retry: settings.retryRetention,
      attempts: settings.attemptsRetention,
      dlq: settings.dlqRetention,
      invalid: settings.invalidRetention,
    },
  });

/** Does not wait for a broker. For the embedded log, the caller has claimed the data folder. */
export async function openLog(settings: Settings, logger: Logger): Promise<Log> {
  if (!settings.kafkaBrokers) {
    const { openEmbeddedLog } = await import('@hookline/log/embedded/index');
    return openEmbeddedLog({ dir: layoutOf(settings.dataDir).log, clock: systemClock, logger });
  }
  const { kafkaSslCa: ca, kafkaSslCert: cert, kafkaSslKey: key, kafkaSaslMechanism: mechanism } = settings;
  const { openKafkaLog } = await import('@hookline/log/kafka/index');
  return openKafkaLog({
    brokers: settings.kafkaBrokers,
    ssl: settings.kafkaSsl || ca || cert ? { ca, cert, key } : undefined,
    sasl: mechanism && {
      mechanism,
      username: settings.kafkaSaslUsername ?? '',
      password: settings.kafkaSaslPassword ?? '',
    },
    replicationFactor: settings.replicationFactor,
    createTopics: settings.createTopics,
    logger,
  });
}

/** Rejects, having written nothing, when the master key is not the log's. */
export async function openRegistryOn(
  log: Log,
  settings: Settings,
  more: MasterKeys & { logger: Logger; signal?: AbortSignal },
) {
  const { openRegistry } = await import('@hookline/registry');
  const leaseMs = settings.kafkaBrokers ? SHARED_LEASE_MS : 0;
  return openRegistry({ log, topics: topicNames(settings.topicPrefix), clock: systemClock, leaseMs, ...more });
}
