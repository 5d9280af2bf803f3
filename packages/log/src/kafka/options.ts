import type { Logger } from '@hookline/core';

export const SASL_MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;

export interface KafkaOptions {
  /** Each `host:port`, or `[address]:port` for IPv6. One that answers is enough to find the rest. */
  brokers: readonly string[];
  /** Turns TLS on. Each field is PEM text: `ca` replaces Node's authorities, and `cert` with `key` is for mutual TLS. */
  ssl?: { ca?: string; cert?: string; key?: string };
  sasl?: { mechanism: (typeof SASL_MECHANISMS)[number]; username: string; password: string };
  /** Of the topics that are created. By default 3, or the number of brokers in a smaller cluster. */
  replicationFactor?: number;
  /** When false, `ensureTopics` refuses a missing topic instead of creating it. True by default. */
  createTopics?: boolean;
  /** The name in the brokers' logs and quotas. `hookline` by default. */
  clientId?: string;
  logger: Logger;
}
