import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { systemClock } from '@hookline/core';
import { openRegistry } from '@hookline/registry';
import { eventually } from '@hookline/testkit/eventually';
import { silentLogger } from '@hookline/testkit/fake-clock';
import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';
import { Webhook } from 'standardwebhooks';
import { DATA, FIXTURES, openLogIn, SECRET, SETTINGS } from './stored.ts';

let hookline;
let receiver;
beforeEach(async () => {
  [hookline, receiver] = await Promise.all([startHookline({ env: SETTINGS }), startReceiver()]);
  await hookline.stop();
});
afterEach(() => Promise.all([hookline.close(), receiver.close()]));

/** The stored webhook names a receiver that is long gone, so it is changed before anything is sent. */
async function redirect() {
  const log = await openLogIn(hookline.dataDir);
  const masterKey = Buffer.from(SETTINGS.HOOKLINE_MASTER_KEY, 'base64');
  const ports = { log, topics: hookline.topics, clock: systemClock, logger: silentLogger };
  const registry = await openRegistry({ ...ports, masterKey, leaseMs: 0 });
  await registry.webhooks.change('wh_stored', { url: receiver.url() });
  await registry.rules.lift(registry.holds()[0].id);
  await registry.stop();
  await log.close();
}

async function expectToCarryOn() {
  await redirect();
  await hookline.restart();
  const { api } = hookline;
  const statuses = async () =>
    Object.fromEntries((await api.all('deliveries')).map((row) => [row.eventId, row.status]));
  const ends = { cancelled: 'cancelled', delivered: 'delivered', retrying: 'delivered', pending: 'delivered' };
  await eventually(async () => expect(await statuses()).toEqual({ ...ends, undelivered: 'undelivered' }));
  expect(await api.post('replays', { dlq: {} })).toMatchObject({ total: 2 });
  await eventually(async () => expect(await statuses()).toEqual({ ...ends, undelivered: 'delivered' }));

  const sent = receiver.requests.map(({ headers, body }) => {
    new Webhook(SECRET).verify(body, headers);
    return [String(body), headers['hookline-attempt'], headers['x-token']];
  });
  const expected = Object.entries({ pending: '1', retrying: '2', undelivered: '1' });
  expect(sent.sort()).toEqual(
    expected.map(([id, attempt]) => [`{"id":"${id}","event":"${id}","data":${DATA}}`, attempt, 'open-sesame']),
  );
  const [{ id }] = await api.all('deliveries?eventId=delivered');
  expect((await api.get(`deliveries/${id}`)).attempts).toMatchObject([
    {
      request: { body: expect.stringContaining(DATA), headers: { 'webhook-id': 'delivered' } },
      response: { status: 200 },
    },
  ]);
  expect(await api.get('events/unmatched')).toMatchObject({ state: 'unmatched' });
  expect(await api.all('keys')).toMatchObject([{ description: 'an analyst' }]);
  expect((await api.all('audit')).map(({ action }) => action)).toContain('webhook.create');
}

describe.each(readdirSync(FIXTURES))('what %s stored', (name) => {
  test('opens whole as a data folder', async () => {
    for (const entry of readdirSync(hookline.dataDir)) rmSync(join(hookline.dataDir, entry), { recursive: true });
    execFileSync('tar', ['-xzf', join(FIXTURES, name, 'data.tar.gz'), '-C', hookline.dataDir]);
    await expectToCarryOn();
  });

  test("opens whole as Kafka's records", async () => {
    const bytes = (base64) => base64 && Buffer.from(base64, 'base64');
    const lines = readFileSync(join(FIXTURES, name, 'records.ndjson'), 'utf8')
      .trim()
      .split('\n');
    const records = lines.map((line) => JSON.parse(line));
    const log = await openLogIn(hookline.dataDir);
    await log.append(records.map((record) => ({ ...record, key: bytes(record.key), value: bytes(record.value) })));
    await log.close();
    await expectToCarryOn();
    expect(await hookline.api.all('invalid')).toMatchObject([{ preview: '{"id":"invalid"}' }]);
  });
});
