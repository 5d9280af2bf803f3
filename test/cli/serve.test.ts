import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { PROGRAM, runHookline } from '@hookline/testkit/hookline-process';
import { startReceiver } from '@hookline/testkit/receiver';

let hookline = null;
let receiver = null;
let webhook = null;

beforeAll(async () => {
  receiver = await startReceiver();
  hookline = await startHookline({ env: { HOOKLINE_API_KEY: '', HOOKLINE_MASTER_KEY: '', HOOKLINE_TIMEUOT: '5s' } });
  webhook = await hookline.api.post('webhooks', { url: receiver.url() });
});
afterAll(() => Promise.all([hookline?.close(), receiver?.close()]));

const oneLine = (pattern) => ({ code: 1, stderr: expect.stringMatching(new RegExp(`^error: .*${pattern}.*\\n$`)) });
const serve = (env) => hookline.cli(['serve'], { env: { HOOKLINE_TIMEUOT: '', ...env } });
const arrivals = (id) => receiver.requests.filter(({ headers }) => headers['webhook-id'] === id);

test('keys are generated for their owner alone, and reach no log', () => {
  for (const name of ['api-key', 'master-key']) {
    const path = join(hookline.dataDir, name);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(hookline.output()).not.toContain(readFileSync(path, 'utf8').trim());
  }
  expect(hookline.output()).not.toMatch(/whsec_|#key=/);
  expect(hookline.output()).toContain(join(hookline.dataDir, 'api-key'));
  expect(hookline.output()).toContain(
    'HOOKLINE_TIMEUOT is not a setting, and is ignored. Did you mean HOOKLINE_TIMEOUT?',
  );
});

test('a command finds the server and its key through the data folder, named in a .env saved on Windows', async () => {
  writeFileSync(join(hookline.home, '.env'), `\ufeffHOOKLINE_DATA_DIR="${hookline.dataDir}"\r\n\r\nHOOKLINE_URL=\r\n`);
  expect(await runHookline(['webhooks', 'list'], { cwd: hookline.home })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(webhook.id),
  });
});

test('health and metrics need no key', async () => {
  const anyone = hookline.as(undefined);
  expect(await anyone.get('/healthz')).toEqual({ status: 'ok' });
  expect(await anyone.get('/readyz')).toEqual({ status: 'ready', troubles: [] });
  expect(await anyone.get('/metrics')).toMatch(/^hookline_ready 1$/m);
});

test('a bad setting, a port in use and a folder in use each stop a start with one line', async () => {
  const HOOKLINE_DATA_DIR = join(hookline.home, 'other');
  expect(await serve({ HOOKLINE_DATA_DIR, HOOKLINE_TIMEOUT: 'ten' })).toMatchObject(
    oneLine('HOOKLINE_TIMEOUT must be'),
  );
  expect(await serve({ HOOKLINE_DATA_DIR })).toMatchObject(oneLine('port is in use'));
  expect(existsSync(HOOKLINE_DATA_DIR)).toBe(false);
  expect(await serve({ HOOKLINE_PORT: '0' })).toMatchObject(oneLine(`in use by process ${hookline.pid}`));
  expect(JSON.parse(readFileSync(join(hookline.dataDir, 'server.json'), 'utf8')).url).toBe(hookline.url);
});

test('a data folder of a newer version is refused, and nothing is changed', async () => {
  const newer = join(hookline.home, 'newer');
  mkdirSync(newer);
  writeFileSync(join(newer, 'version'), '2\n');
  expect(await serve({ HOOKLINE_DATA_DIR: newer, HOOKLINE_PORT: '0' })).toMatchObject(oneLine('has version 2'));
  expect(readdirSync(newer)).toEqual(['version']);
});

test('a stop finishes the attempt under way, exits 0 and repeats nothing', async () => {
  receiver.answer(() => eventually(() => hookline.output().includes('stopping')).then(() => 200));
  await hookline.api.post('events', { id: 'under-way', event: 'a', data: 1 });
  await receiver.waitFor(1);
  expect(await hookline.stop()).toBe(0);

  const wrongKey = { HOOKLINE_MASTER_KEY: randomBytes(32).toString('base64') };
  expect(await serve(wrongKey)).toMatchObject(oneLine('HOOKLINE_MASTER_KEY is not the key'));

  await hookline.restart();
  await hookline.api.post('events', { id: 'after', event: 'a', data: 2 });
  await eventually(async () => expect(await hookline.api.all('deliveries?status=delivered')).toHaveLength(2));
  expect(arrivals('under-way')).toHaveLength(1);
});

test('kill -9 leaves no lock behind', async () => {
  await hookline.kill();
  await hookline.restart();
  expect((await hookline.api.get(`webhooks/${webhook.id}/secret`)).secret).toBe(webhook.secret);
});

test('SIGTERM to npm stops the server that it started', async () => {
  await hookline.stop();
  writeFileSync(join(hookline.home, 'package.json'), JSON.stringify({ scripts: { start: `node "${PROGRAM}" serve` } }));
  const npm = spawn('npm', ['start'], { cwd: hookline.home, env: { ...process.env, ...hookline.env } });
  let output = '';
  npm.stdout.on('data', (text) => (output += text));
  await eventually(() => output.includes('"msg":"ready"'));
  npm.kill('SIGTERM');
  await once(npm.stdout, 'end');
  expect(output).toContain('"msg":"stopped"');
});
