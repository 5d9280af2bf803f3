import { KAFKA_VERSION } from './jars.ts';
import { BROKER_SETTINGS, freePorts, startKafka } from './start-kafka.ts';

/** One broker for the whole run, unless `HOOKLINE_TEST_KAFKA` already names one. */
export default async function startSharedKafka() {
  if (process.env.HOOKLINE_TEST_KAFKA) return;
  const kafka = (await dockerAnswers()) ? await startContainer() : await startKafka();
  process.env.HOOKLINE_TEST_KAFKA = kafka.brokers.join();
  globalThis.stopSharedKafka = () => kafka.stop();
}

async function dockerAnswers() {
  const { getContainerRuntimeClient } = await import('testcontainers');
  return getContainerRuntimeClient().then(
    () => true,
    () => false,
  );
}

/** Apache's own image. The host's port is chosen first, since a broker must know the address that it advertises. */
async function startContainer() {
  const { GenericContainer, Wait } = await import('testcontainers');
  const [port] = await freePorts(1);
  const settings = {
    ...BROKER_SETTINGS,
    'node.id': 1,
    listeners: 'OUTSIDE://:9092,CONTROLLER://localhost:9093,PLAINTEXT://localhost:9094',
    'advertised.listeners': `OUTSIDE://127.0.0.1:${port},PLAINTEXT://localhost:9094`,
    'listener.security.protocol.map': 'OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT',
    'controller.quorum.voters': '1@localhost:9093',
  };
  const variables = Object.entries(settings).map(([name, value]) => [
    `KAFKA_${name.replaceAll('.', '_').toUpperCase()}`,
    String(value),
  ]);
  const container = await new GenericContainer(`apache/kafka:${KAFKA_VERSION}`)
    .withEnvironment(Object.fromEntries(variables))
    .withExposedPorts({ container: 9092, host: port })
    .withWaitStrategy(Wait.forLogMessage('Kafka Server started'))
    .start();
  return { brokers: [`127.0.0.1:${port}`], stop: () => container.stop() };
}
