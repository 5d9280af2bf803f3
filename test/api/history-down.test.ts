import { startClickHouseFront } from '@hookline/testkit/clickhouse-front';
import { eventually } from '@hookline/testkit/eventually';
import { sharedHookline } from './fixture.ts';

let clickHouse = null;
const world = sharedHookline(async () => {
  clickHouse = await startClickHouseFront();
  return { env: { HOOKLINE_CLICKHOUSE_URL: clickHouse.url } };
});
afterAll(() => clickHouse?.close());

test('while history is down its own calls answer 503, and the rest go on', async () => {
  const { api } = world;
  await clickHouse.stop();
  const { tenant, publish, received, answer, settled } = await world.customer(500);
  await publish();
  await eventually(async () => (await api.get('dlq')).data.length === 1);
  for (const path of ['deliveries', 'deliveries/export', 'events', 'events/e', 'stats', 'audit']) {
    expect([path, (await api.problem('GET', path)).status]).toEqual([path, 503]);
  }
  expect(await api.get('status')).toMatchObject({ history: { available: false } });

  answer(200);
  const { id } = await api.post('replays', { dlq: {} });
  await received(3);
  expect(await api.get(`replays/${id}`)).toMatchObject({ total: 1, outcomes: null });

  await clickHouse.restart();
  expect(await settled('delivered')).toMatchObject([{ tenant, attemptCount: 3 }]);
});
