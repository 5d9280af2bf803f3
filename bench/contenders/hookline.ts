import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { Pool } from 'undici';
import { childrenOf } from '../rig/machine.ts';

const NDJSON = 'application/x-ndjson';
const NEWLINE = Buffer.from('\n');
const IMPORT_LINES = 5000;

export async function importWebhooks(api, webhooks) {
  for (let from = 0; from < webhooks.length; from += IMPORT_LINES) {
    const lines = webhooks.slice(from, from + IMPORT_LINES).map((webhook) => JSON.stringify(webhook));
    await api.post('webhooks/import', lines.join('\n'), { 'content-type': NDJSON });
  }
}

/** Publishes over HTTP: several events as NDJSON, and one as JSON. */
function httpPublisher({ url, key }) {
  const pool = new Pool(url, { connections: 64 });
  const publish = (events) =>
    new Promise((resolve, reject) => {
      const many = events.length > 1;
      const headers = { authorization: `Bearer ${key}`, 'content-type': many ? NDJSON : 'application/json' };
      const body = many ? Buffer.concat(events.flatMap((event) => [event.body, NEWLINE])) : events[0].body;
      pool.dispatch(
        { method: 'POST', path: '/api/v1/events', headers, body },
        {
          onConnect() {},
          onHeaders: (status) => status === 202 || reject(new Error(`publishing answered ${status}`)),
          onData: () => true,
          onComplete: resolve,
          onError: reject,
        },
      );
    });
  return { publish, close: () => pool.destroy() };
}

/** Publishes one event a record, each batch to the next partition, as Kafka's own producer does without keys. */
export async function kafkaPublisher({ log }, topic) {
  const partitions = (await log.ranges(topic)).length;
  let batches = 0;
  return {
    publish(events) {
      const partition = batches++ % partitions;
      return log.append(events.map((event) => ({ topic, partition, value: event.body })));
    },
  };
}

/** Hookline with its default settings, but for loopback being allowed and whatever `env` says. */
export const hookline = (name, { log, over = log === 'kafka' ? 'kafka' : 'http', env = {}, ...publishing }) => ({
  name,
  with: (more) => hookline(name, { log, over, ...publishing, env: { ...env, ...more } }),
  async start(rig, webhooks) {
    const kafka = log === 'kafka' ? await rig.kafka() : undefined;
    const broker = kafka && { HOOKLINE_KAFKA_BROKERS: kafka.address, HOOKLINE_PARTITIONS: '' };
    const server = await startHookline({ log, env: { ...rig.receiver.env, ...broker, ...env } });
    await importWebhooks(server.api, webhooks);
    const publisher = over === 'kafka' ? await kafkaPublisher(kafka, server.topics.events) : httpPublisher(server);
    const metric = async (pattern) =>
      [...(await server.api.get('/metrics')).matchAll(new RegExp(`^${pattern}\\S* (\\S+)$`, 'gm'))].reduce(
        (sum, [, value]) => sum + Number(value),
        0,
      );
    return {
      ...publishing,
      server,
      metric,
      pids: { sender: server.pid, clickhouse: childrenOf(server.pid)[0], ...(kafka?.pid && { store: kafka.pid }) },
      publish: publisher.publish,
      /** Resolves when the recorder has committed everything that the attempts topic holds. */
      recorded: () =>
        eventually(
          async () =>
            (await server.api.get('status')).topics.find(({ topic }) => topic === server.topics.attempts).waiting === 0,
          { intervalMs: 200, timeoutMs: 300_000 },
        ),
      async close() {
        await publisher.close?.();
        await server.stop();
        await server.close();
      },
    };
  },
});

export const onKafka = hookline('Hookline on Kafka', { log: 'kafka' });
export const embedded = hookline('Hookline embedded, NDJSON', { log: 'embedded' });
export const embeddedSingly = hookline('Hookline embedded, one event a POST', {
  log: 'embedded',
  publishers: 64,
  batchEvents: 1,
});
export const onKafkaSingly = hookline('Hookline on Kafka, one event a POST', {
  log: 'kafka',
  over: 'http',
  publishers: 64,
  batchEvents: 1,
});
