import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '@hookline/core';
import { WORKED_QUERIES } from '@hookline/history/worked-queries';
import { eventually } from '@hookline/testkit/eventually';
import { seededRandom } from '@hookline/testkit/fake-clock';
import { embedded, importWebhooks } from '../contenders/hookline.ts';
import { filledEventId, filledWebhook, filledWebhooks, fillHistory } from '../rig/history-fill.ts';
import { memoryMbOf, timed } from '../rig/machine.ts';
import { percentile, printTable, round } from '../rig/report.ts';
import { burst, waits, withSender } from '../rig/runs.ts';
import { inTurn, makeEvents, tenants } from '../rig/workload.ts';
import { timeScreens } from './dashboard.ts';

const live = tenants('t', 100);
const random = seededRandom(1);
const below = (count) => Math.floor(random() * count);
const pick = (items) => items[below(items.length)];
const oneDay = () => {
  const from = Date.now() - (2 + below(27)) * DAY;
  return { from: new Date(from).toISOString(), to: new Date(from + DAY).toISOString() };
};

/** Each call as `[name, how often, work]`, with other arguments each time, so that no cache answers. */
function callsOn({ api, cli }, size, deliveryIds) {
  const webhook = () => filledWebhook(below(filledWebhooks(size)));
  const query = (filter) => new URLSearchParams(filter);
  const page = (filter) => api.get(`webhooks/${webhook().id}/deliveries?${query(filter)}`);
  const status = () => pick(['delivered', 'undelivered', 'retrying', 'pending', 'gone', 'cancelled']);
  const code = () => `WEBHOOK_${pick(['REJECTED', 'TIMEOUT', 'UNREACHABLE', 'EXHAUSTED'])}`;
  const command = async (...args) => {
    const { code, stderr } = await cli(args);
    if (code !== 0) throw new Error(stderr);
  };
  return [
    ["a webhook's page", 60, () => page({})],
    ['… by status', 60, () => page({ status: status() })],
    ['… by code', 60, () => page({ code: code() })],
    ['… by type and day', 60, () => page({ event: pick(['sms.*', 'order.paid']), ...oneDay() })],
    ['… that nothing matches', 60, () => page({ code: 'WEBHOOK_DISABLED' })],
    ['one delivery', 60, () => api.get(`deliveries/${deliveryIds.pop()}`)],
    ['one event', 60, () => api.get(`events/${filledEventId(below(size))}`)],
    ['all webhooks, by status', 60, () => api.get(`deliveries?status=${status()}`)],
    ['all webhooks, by code', 60, () => api.get(`deliveries?code=${code()}`)],
    ['a dry run for one day', 40, () => api.post('replays', { filter: oneDay(), dryRun: true })],
    ["a tenant's events", 20, () => api.get(`events?tenant=${webhook().tenant}`)],
    ["text in a day's events, not found", 5, () => api.get(`events?${query({ q: `no${random()}`, ...oneDay() })}`)],
    ['figures of a day', 20, () => api.get(`stats?${query(oneDay())}`)],
    ['`status`', 20, () => api.get('status')],
    ['a search of webhooks', 20, () => api.get(`webhooks?q=${webhook().tenant}`)],
    ['a change to a webhook', 20, () => api.patch(`webhooks/${webhook().id}`, { description: `${random()}` })],
    [
      'the worked SQL queries',
      12,
      (turn) => api.post('sql', { query: WORKED_QUERIES[turn % WORKED_QUERIES.length].sql }),
    ],
    ['`hookline status`', 5, () => command('status')],
    ['`hookline deliveries list`', 5, () => command('deliveries', 'list')],
    ['`hookline deliveries export`, 10,000 rows', 5, () => command('deliveries', 'export', '--webhook', webhook().id)],
  ];
}

async function timeCalls(rig, sender, size, note) {
  const { api } = sender.server;
  const deliveryIds = [];
  while (deliveryIds.length < 61)
    deliveryIds.push((await api.get(`deliveries?eventId=${filledEventId(below(size))}`)).data[0].id);
  for (const [name, times, work] of callsOn(sender.server, size, deliveryIds).filter(([name]) => rig.wants(name))) {
    const each = [];
    await work(0);
    for (let turn = 0; turn < times; turn++) each.push(await timed(() => work(turn)));
    note(name, each);
  }
}

async function timeVisibility(rig, sender) {
  const each = [];
  for (const event of makeEvents(await rig.receiver.begin(20), 20, inTurn(live))) {
    const isShown = async () =>
      (await sender.server.api.get(`deliveries?eventId=${event.id}`)).data[0]?.attemptCount > 0;
    each.push(await timed(() => sender.publish([event]).then(() => eventually(isShown, { intervalMs: 20 }))));
  }
  return each;
}

async function waitsBesideSql(rig, sender) {
  await burst(rig, sender, live, 20_000);
  const calm = await waits(rig, sender, inTurn(live), rig.scaled(10));
  let querying = true;
  const queries = (async () => {
    const query = "SELECT count() FROM events WHERE JSONExtractString(body, 'data', 'order') = ''";
    while (querying) await sender.server.api.request('POST', 'sql', { query });
  })();
  const beside = await waits(rig, sender, inTurn(live), rig.scaled(10));
  querying = false;
  await queries;
  printTable('Waits at 500 events a second', [
    { case: 'calm', ...calm },
    { case: 'beside a query that parses every body', ...beside, 'peak MB': memoryMbOf(sender.pids.sender) },
  ]);
}

/** The API, the CLI and the dashboard on a history of one million deliveries, and of ten. */
export async function history(rig) {
  const rows = new Map();
  const sizes = [1e6, 1e7].map(rig.scaled);
  for (const size of sizes) {
    const dir = mkdtempSync(join(rig.dir, 'history-'));
    await fillHistory(dir, size);
    const note = (call, each) =>
      rows.set(call, { call, ...rows.get(call), [`p95 ms at ${size / 1e6} million`]: round(percentile(each, 0.95)) });
    await withSender(rig, embedded.with({ HOOKLINE_DATA_DIR: dir }), live, async (sender) => {
      const url = rig.receiver.url({});
      const filled = Array.from({ length: filledWebhooks(size) }, (_, index) => ({ ...filledWebhook(index), url }));
      await importWebhooks(sender.server.api, filled);
      await timeCalls(rig, sender, size, note);
      if (rig.wants('visible')) note('from publishing to the attempt being visible', await timeVisibility(rig, sender));
      if (size !== sizes.at(-1)) return;
      if (rig.wants('beside SQL')) await waitsBesideSql(rig, sender);
      if (rig.wants('dashboard')) await timeScreens(sender.server, size);
    });
    rmSync(dir, { recursive: true });
  }
  printTable('Calls on a large history', [...rows.values()]);
}
