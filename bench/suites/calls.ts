import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '@hookline/core';
import { eventually } from '@hookline/testkit/eventually';
import { startReceiver } from '@hookline/testkit/receiver';
import { routes } from '@hookline/wire';
import { importWebhooks, onKafka } from '../contenders/hookline.ts';
import { filledEventId, filledWebhook, fillHistory } from '../rig/history-fill.ts';
import { timed } from '../rig/machine.ts';
import { percentile, printTable, round } from '../rig/report.ts';
import { publishAll, withSender } from '../rig/runs.ts';
import { inTurn, makeEvents, tenants } from '../rig/workload.ts';

const SIZES = {
  small: { deliveries: 100_000, webhooks: 100, deadLetters: 1000, invalid: 100 },
  large: { deliveries: 10_000_000, webhooks: 100_000, deadLetters: 200_000, invalid: 20_000 },
};
const TOURS = 3;
const off = tenants('off', 100, { enabled: false });
const daysAgo = (days) => new Date(Date.now() - days * DAY).toISOString();

/** `call` takes a route's name and gives its answer. `settled` waits, untimed, for what that has set going. */
async function tourApi({ call, settled }, turn, url) {
  const { id: hook, tenant } = filledWebhook(turn);
  const dryRun = true;
  for (const name of Object.keys(routes).filter((name) => /^(list|get)/.test(name))) {
    if (!routes[name].path.includes('{') && name !== 'getWebhookStats') await call(name);
  }
  const ids = Array.from({ length: 50 }, (_, index) => filledWebhook(index).id);
  await call('getStats', { query: { from: daysAgo(30) }, note: '30 days' });
  await call('getWebhookStats', { query: { ids } });
  await call('runSql', { body: { query: 'SELECT status, count() FROM deliveries GROUP BY status' } });
  await call('publish', { body: { event: 'a', data: {} } });
  await call('getEvent', { id: filledEventId(5000 + turn) });
  await call('republishInvalid', { body: { dryRun }, note: 'a dry run of all' });

  const { id } = await call('createWebhook', { body: { url, tenant: 'new' } });
  for (const name of ['getWebhook', 'getWebhookSecret', 'rotateSecret']) await call(name, { id });
  await call('updateWebhook', { id, body: { description: 'changed' } });
  await call('testWebhook', { id });
  await call('deleteWebhook', { id });
  await call('importWebhooks', { body: await call('exportWebhooks'), note: 'all, unchanged' });

  const [delivery] = (await call('listWebhookDeliveries', { id: hook })).data;
  await call('getDelivery', delivery);
  await call('exportDeliveries', { query: { webhook: hook }, note: '10,000 rows' });
  await call('replayDelivery', delivery);
  await call('recoverWebhook', { id: hook, body: { since: daysAgo(30), dryRun }, note: 'a dry run of 30 days' });
  await call('createReplay', { body: { filter: {}, dryRun }, note: 'a dry run of all history' });
  await call('createReplay', { body: { dlq: {}, dryRun }, note: 'a dry run of the whole DLQ' });
  const replay = await call('createReplay', { body: { filter: { webhook: hook }, rateLimit: 1 } });
  for (const name of ['getReplay', 'cancelReplay']) await call(name, replay);

  await call('deleteHold', await call('createHold', { body: { event: 'held' } }));
  await settled('getCancellation', await call('createCancellation', { body: { filter: { tenant } } }));
  await settled('getErasure', await call('createErasure', { body: { eventIds: [filledEventId(7000 + turn)] } }));
  await call('deleteKey', await call('createKey', { body: { scope: 'read' } }));
  await call('createPortalLink', { id: tenant });
  await call('createSignInLink');
}

/** `run` takes a command and its further arguments, and gives what it prints with `--json`. */
async function tourCli(run, turn, url) {
  const { id: hook, tenant } = filledWebhook(TOURS + turn);
  for (const name of ['webhooks', 'events', 'dlq', 'holds', 'keys']) await run(`${name} list`);
  for (const command of ['status', 'audit', 'dashboard', 'events invalid', 'topics plan']) await run(command);
  await run('portal-link', tenant);
  await run('sql', 'SELECT count() FROM attempts');
  await run('events show', filledEventId(6000 + turn));
  await run('events erase --dry-run', '--tenant', tenant);
  await run('events republish --dry-run');
  await run('dlq replay --dry-run', '--from', '1d');
  await run('deliveries cancel --dry-run', '--tenant', tenant);
  await run('deliveries replay --dry-run', '--tenant', tenant);
  await run('webhooks recover --dry-run', hook, '--since', '30d');
  await run('deliveries show', (await run('deliveries list', '--webhook', hook)).data[0].id);
  await run('deliveries export', '--webhook', hook);
  await run('replays show', (await run('replays list')).data[0].id);

  const { id } = await run('webhooks create', url, '--tenant', 'new');
  for (const verb of ['show', 'secret', 'rotate-secret', 'test', 'disable', 'enable', 'delete --yes'])
    await run(`webhooks ${verb}`, id);
  await run('webhooks export', '--output', `webhooks-${turn}.ndjson`);
  await run('webhooks import', `webhooks-${turn}.ndjson`);
  await run('holds lift', (await run('holds create', '--event', 'held')).id);
  await run('keys revoke', (await run('keys create', '--scope', 'read')).id);
  await run('backup', `backup-${turn}.ndjson`);
}

function timersOn({ api, cli }, note) {
  async function noted(name, work) {
    let result;
    note(name, await timed(async () => (result = await work())));
    return result;
  }
  const pathOf = (name, id) => routes[name].path.replace(/\{\w+\}/, id);
  const call = (name, { id, query, body, note: which } = {}) => {
    const { method, path } = routes[name];
    const headers = typeof body === 'string' ? { 'content-type': 'application/x-ndjson' } : {};
    const send = () => api[method.toLowerCase()](`${pathOf(name, id)}?${new URLSearchParams(query)}`, body, headers);
    return noted(`${method} ${path}${which ? `, ${which}` : ''}`, send);
  };
  async function settled(name, rule) {
    const isDone = async () => (await api.get(pathOf(name, rule.id))).state === 'done';
    await eventually(isDone, { timeoutMs: 300_000, intervalMs: 200 });
    await call(name, rule);
  }
  async function run(command, ...rest) {
    const { code, stdout, stderr } = await noted(`hookline ${command}`, () =>
      cli([...command.split(' '), ...rest, '--json']),
    );
    if (code !== 0) throw new Error(`${command}: ${stderr}`);
    return /list|create/.test(command) && JSON.parse(stdout);
  }
  return { call, settled, run };
}

async function stock(rig, sender, { webhooks, deadLetters, invalid }, url) {
  const registered = Array.from({ length: Math.max(SIZES.small.webhooks, rig.scaled(webhooks)) }, (_, index) => ({
    ...filledWebhook(index),
    url,
  }));
  await importWebhooks(sender.server.api, registered);
  const count = rig.scaled(deadLetters);
  await publishAll(sender, Array(rig.scaled(invalid)).fill({ body: Buffer.from('{"event":"no data"}') }));
  await publishAll(sender, makeEvents(await rig.receiver.begin(count), count, inTurn(off)));
  const areDead = async () => (await sender.metric('hookline_dead_letters_total')) >= count;
  await eventually(areDead, { timeoutMs: 300_000, intervalMs: 200 });
  await sender.recorded();
}

/** Every route of the API, and the CLI's commands, on a small installation and a large one. The slowest come first. */
export async function calls(rig) {
  const [times, receiver] = [new Map(), await startReceiver()];
  for (const [name, size] of Object.entries(SIZES)) {
    const dir = mkdtempSync(join(rig.dir, 'calls-'));
    await fillHistory(dir, Math.max(SIZES.small.deliveries, rig.scaled(size.deliveries)));
    const note = (call, ms) =>
      times
        .set(call, times.get(call) ?? { small: [], large: [] })
        .get(call)
        [name].push(ms);
    await withSender(rig, onKafka.with({ HOOKLINE_DATA_DIR: dir }), off, async (sender) => {
      await stock(rig, sender, size, receiver.url());
      const timers = timersOn(sender.server, note);
      for (let turn = 0; turn < TOURS; turn++) {
        await tourApi(timers, turn, receiver.url());
        await tourCli(timers.run, turn, receiver.url());
      }
    });
    rmSync(dir, { recursive: true });
  }
  await receiver.close();
  const median = (each) => round(percentile(each, 0.5));
  const rows = [...times].map(([call, { small, large }]) => ({
    call,
    'small, ms': median(small),
    'large, ms': median(large),
  }));
  printTable(
    `Every call, as the median of ${TOURS}`,
    rows.sort((one, other) => other['large, ms'] - one['large, ms']),
  );
  const untimed = Object.values(routes).filter(
    ({ method, path }) => !rows.some(({ call }) => call.split(',')[0] === `${method} ${path}`),
  );
  if (untimed.length > 0) throw new Error(`The tour leaves out ${untimed.map(({ path }) => path).join(', ')}.`);
}
