import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';

/** Stands where a broker or ClickHouse should be, and drops every connection. */
let down = null;
let hookline = null;

beforeAll(async () => {
  down = await startReceiver();
  down.server.on('connection', (socket) => socket.destroy());
});
afterEach(() => hookline?.close());
afterAll(() => down.close());

test('with Kafka down it keeps trying, says so, and still stops cleanly', async () => {
  const env = { HOOKLINE_KAFKA_BROKERS: `127.0.0.1:${down.port}` };
  hookline = await startHookline({ log: 'kafka', env, until: 'listening' });
  await eventually(async () =>
    expect(await hookline.api.request('GET', '/readyz')).toMatchObject({
      status: 503,
      body: { status: 'starting', troubles: [expect.stringContaining('Kafka')] },
    }),
  );
  await eventually(() => expect(hookline.output()).toContain('trying again'));
  expect((await hookline.api.request('GET', '/healthz')).status).toBe(200);
  expect((await hookline.api.request('POST', 'events', { event: 'a', data: 1 })).status).toBe(503);
  expect(await hookline.stop()).toBe(0);
});

test('with ClickHouse down it delivers, stays in a load balancer, and says what is wrong', async () => {
  const receiver = await startReceiver();
  hookline = await startHookline({ env: { HOOKLINE_CLICKHOUSE_URL: `http://me:hunter2@127.0.0.1:${down.port}` } });
  await hookline.api.post('webhooks', { url: receiver.url() });
  await hookline.api.post('events', { event: 'a', data: 1 });
  await receiver.waitFor(1).finally(receiver.close);
  const readiness = await hookline.api.get('/readyz');
  expect(readiness).toMatchObject({
    status: 'degraded',
    troubles: expect.arrayContaining([expect.stringMatching(/^history/)]),
  });
  expect((await hookline.cli(['status'])).stdout).toContain('History is down');
  expect(await hookline.stop()).toBe(0);
  expect(hookline.output() + JSON.stringify(readiness)).not.toContain('hunter2');
});
