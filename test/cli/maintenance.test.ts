import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';
import { Webhook } from 'standardwebhooks';

let hookline = null;
let receiver = null;
const made = {};

beforeAll(async () => {
  [hookline, receiver] = await Promise.all([startHookline({ env: { HOOKLINE_MASTER_KEY: '' } }), startReceiver()]);
  made.webhook = await hookline.api.post('webhooks', { url: receiver.url(), headers: { 'x-token': 'open-sesame' } });
  made.key = await hookline.api.post('keys', { scope: 'publish' });
  made.revoked = await hookline.api.post('keys', { scope: 'publish' });
  await hookline.api.delete(`keys/${made.revoked.id}`);
  await hookline.stop();
});
afterAll(() => Promise.all([hookline?.close(), receiver?.close()]));

const masterKey = () => readFileSync(join(hookline.dataDir, 'master-key'), 'utf8').trim();
const refused = (why) => ({ code: 1, stderr: expect.stringContaining(why) });

test('a generated master key is replaced, and the old one opens nothing', async () => {
  const old = masterKey();
  expect(await hookline.cli(['master-key', 'rotate'])).toMatchObject({ code: 0 });
  expect(masterKey()).not.toBe(old);
  expect(await hookline.cli(['serve'], { env: { HOOKLINE_MASTER_KEY: old } })).toMatchObject(refused('is not the key'));
});

test('a backup brings the webhooks, their secrets and the keys into a new folder', async () => {
  expect(await hookline.cli(['backup', 'saved'])).toMatchObject({ code: 0 });
  const saved = readFileSync(join(hookline.home, 'saved'), 'utf8');
  for (const secret of [made.webhook.secret.slice(6), 'open-sesame', made.key.key]) expect(saved).not.toContain(secret);

  const env = { HOOKLINE_DATA_DIR: join(hookline.home, 'new'), HOOKLINE_MASTER_KEY: masterKey() };
  const wrongKey = { ...env, HOOKLINE_MASTER_KEY: randomBytes(32).toString('base64') };
  writeFileSync(join(hookline.home, 'cut'), saved.slice(0, -20));
  expect(await hookline.cli(['restore', 'cut'], { env })).toMatchObject(refused('cut short'));
  expect(await hookline.cli(['restore', 'saved'], { env: wrongKey })).toMatchObject(refused('is not the key'));
  expect(existsSync(env.HOOKLINE_DATA_DIR)).toBe(false);
  expect(await hookline.cli(['restore', 'saved'], { env })).toMatchObject({ code: 0 });

  await hookline.restart({ env });
  await hookline.as(made.key.key).post('events', { event: 'a', data: 1 });
  const [{ body, headers }] = await receiver.waitFor(1);
  expect(new Webhook(made.webhook.secret).verify(body, headers)).toMatchObject({ data: 1 });
  expect(headers['x-token']).toBe('open-sesame');
  expect((await hookline.as(made.revoked.key).request('GET', 'me')).status).toBe(401);

  await hookline.api.post('keys', { scope: 'read' });
  await hookline.stop();
  expect(await hookline.cli(['restore', 'saved'])).toMatchObject(refused('of its own'));
});

test('the plan of topics follows the settings, without a broker', async () => {
  const { stdout } = await hookline.cli(['topics', 'plan', '--retry-schedule', '1s,2s', '--principal', 'User:CN=a b']);
  expect(stdout.match(/(?<=--create .*)hookline\.retry-\w+/g)).toEqual(['hookline.retry-1s', 'hookline.retry-2s']);
  expect(stdout).toContain("--allow-principal 'User:CN=a b'");
});
