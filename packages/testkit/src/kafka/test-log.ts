import { type KafkaOptions, openKafkaLog } from '@hookline/log/kafka/index';

/** The address of the broker that jest started for this run. */
export function sharedBroker(): string {
  const address = process.env.HOOKLINE_TEST_KAFKA;
  if (!address) throw new Error('no broker was started: a test that needs one is named *.kafka.test.ts');
  return address;
}

/** The Kafka adapter, by default on the run's broker. What it logs is kept in `logged`. */
export async function openTestLog(options: Partial<KafkaOptions> = {}) {
  const logged: string[] = [];
  const keep = (_fields: object, message: string) => void logged.push(message);
  const logger = { debug: keep, info: keep, warn: keep, error: keep };
  const brokers = options.brokers ?? sharedBroker().split(',');
  return Object.assign(await openKafkaLog({ logger, ...options, brokers }), { logged });
}
