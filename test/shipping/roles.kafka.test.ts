import { readFileSync } from 'node:fs';
import { startClickHouseFront } from '@hookline/testkit/clickhouse-front';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';
import { parse } from 'yaml';

const { services } = parse(readFileSync('docker-compose.yml', 'utf8'), { merge: true });
const running = [];
afterAll(() => Promise.all(running.map((part) => part.close())));

test("the compose file's roles, as plain processes with its settings, deliver, retry, record and replay", async () => {
  const [clickhouse, receiver] = await Promise.all([startClickHouseFront(), startReceiver(500)]);
  running.push(clickhouse, receiver);
  // What stands for the containers' addresses and for `.env`. No record here needs the registry.
  const here = {
    HOOKLINE_KAFKA_BROKERS: process.env.HOOKLINE_TEST_KAFKA,
    HOOKLINE_SCHEMA_REGISTRY_URL: receiver.url('/registry'),
    HOOKLINE_CLICKHOUSE_URL: clickhouse.url,
    HOOKLINE_API_KEY: 'a-key-for-this-test-and-no-other',
    HOOKLINE_MASTER_KEY: Buffer.alloc(32, 7).toString('base64'),
    HOOKLINE_ALLOW_NETWORKS: '127.0.0.0/8',
    HOOKLINE_RETRY_SCHEDULE: '200ms',
  };
  const HOOKLINE_TOPIC_PREFIX = `compose${Date.now()}`;
  const roles = Object.values(services).filter(({ build }) => build);
  const [{ api }, ...others] = await Promise.all(
    roles.map(async ({ environment }) => {
      const env = Object.fromEntries(Object.entries(environment).map(([name, value]) => [name, here[name] ?? value]));
      const process = await startHookline({ log: 'kafka', env: { ...env, HOOKLINE_TOPIC_PREFIX } });
      running.push(process);
      return process;
    }),
  );
  expect(others).toHaveLength(5);

  await api.post('webhooks', { url: receiver.url('/hook') });
  await api.post('events', { event: 'a', data: 1 });
  const listed = (expected) =>
    eventually(async () => expect((await api.get('deliveries')).data).toMatchObject([expected]));
  await listed({ status: 'undelivered', attemptCount: 2 });
  receiver.answer(200);
  await api.post('replays', { filter: {} });
  await listed({ status: 'delivered', attemptCount: 3 });
  for (const other of others) expect(other.output()).not.toContain('is not a setting');
}, 120_000);
