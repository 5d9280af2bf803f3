import { startClickHouseFront } from '@hookline/testkit/clickhouse-front';
import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';
import { openScene, slowly } from './scene.ts';

let clickhouse;
let hookline;
let receiver;

beforeAll(async () => {
  [clickhouse, receiver] = await Promise.all([startClickHouseFront(), startReceiver()]);
  const env = {
    HOOKLINE_RETRY_SCHEDULE: '100ms',
    HOOKLINE_CLICKHOUSE_URL: clickhouse.url,
    HOOKLINE_ROLES: 'api,router,dispatcher,scheduler,recorder',
  };
  hookline = await startHookline({ log: 'kafka', env });
});

const replayers = [];
async function startReplayer() {
  replayers.push(await hookline.join({ env: { HOOKLINE_ROLES: 'replayer' } }));
  return replayers.at(-1);
}

afterAll(() => Promise.all([...replayers, hookline, clickhouse, receiver].map((one) => one?.close())));

test('of two replayers one runs a replay, and the other takes over when it stops', async () => {
  const first = await startReplayer();
  const scene = await openScene(hookline, receiver);
  const [ids, second] = await Promise.all([scene.outage(100), startReplayer()]);
  const replay = await hookline.api.post('replays', { filter: { tenant: scene.tenant }, rateLimit: 25 });
  await slowly(() => scene.accepted().length >= 10);
  const handedOver = async ({ api }) => Number(/fate="replayed"} (\d+)/.exec(await api.get('/metrics'))?.[1] ?? 0);
  const counts = await Promise.all([first, second].map(handedOver));
  expect(counts.filter((count) => count > 0)).toHaveLength(1);
  const [runner, successor] = counts[0] > 0 ? [first, second] : [second, first];
  await runner.stop();
  expect(await scene.ended('replays', replay)).toMatchObject({ state: 'done', replayed: 100 });
  expect(await handedOver(successor)).toBeGreaterThan(0);
  expect(scene.accepted()).toEqual(ids);
});

test('while ClickHouse is down a range is listed and replayed, and a cancellation holds', async () => {
  const { api } = hookline;
  if (replayers.length === 0) await startReplayer();
  const scene = await openScene(hookline, receiver);
  const from = new Date().toISOString();
  const [cancelled, ...ids] = await scene.outage(20);
  await clickhouse.stop();

  expect((await api.request('POST', 'replays', { filter: {} })).status).toBe(503);
  const cancellation = await api.post('cancellations', { filter: { eventId: cancelled } });
  expect(await api.all(`dlq?from=${from}`)).toHaveLength(20);
  expect(await api.post('replays', { dlq: { from }, dryRun: true })).toMatchObject({ total: 20 });
  const replay = await scene.replay({ dlq: { from } });
  expect(replay).toMatchObject({ state: 'done', replayed: 19, excluded: 1, outcomes: null });
  await slowly(() => expect(scene.accepted()).toEqual(ids));

  await clickhouse.restart();
  expect(await scene.ended('cancellations', cancellation)).toMatchObject({ cancelled: 1 });
  await scene.reach('delivered', 19);
});
