import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { startClickHouseFront } from '@hookline/testkit/clickhouse-front';
import { eventually } from '@hookline/testkit/eventually';
import { apiClient } from '@hookline/testkit/hookline-api';
import { freePorts } from '@hookline/testkit/kafka/start-kafka';
import { run, scratchFolder, strangersEnv } from './shell.ts';

const folder = scratchFolder();
/** The folders of the Nodes to run on: this one, and the one that CI adds. */
const NODES = [dirname(process.execPath), process.env.HOOKLINE_TEST_OTHER_NODE].filter(Boolean);
const KEY = 'a-key-for-this-test-and-no-other';
const withNode = (bin) => ({ PATH: bin + delimiter + process.env.PATH });
let tarball;

beforeAll(async () => {
  const [{ filename }] = JSON.parse(
    await run('npm', ['pack', '--json', '--ignore-scripts', '--pack-destination', folder]),
  );
  tarball = join(folder, filename);
});

async function install(name, from) {
  const cwd = join(folder, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{}');
  await run('npm', ['install', ...from], { cwd });
  return cwd;
}

/** Starts the installed `serve`, and sees it keep an event and serve the dashboard with its script. */
async function expectServes(cwd, settings) {
  const [port] = await freePorts(1);
  const env = { ...strangersEnv(), HOOKLINE_PORT: port, HOOKLINE_API_KEY: KEY, ...settings };
  const server = spawn('node_modules/.bin/hookline', ['serve'], { cwd, env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  try {
    const api = apiClient(`http://127.0.0.1:${port}`, KEY);
    await eventually(() => api.get('/readyz'));
    const { id } = await api.post('events', { event: 'hello', data: 1 });
    await eventually(() => api.get(`events/${id}`));
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await api.get('/'));
    expect((await api.request('GET', script)).headers.get('content-type')).toContain('javascript');
  } finally {
    server.kill();
  }
  expect(await exited).toEqual([0, null]);
}

test.each([
  ['the tarball', () => tarball],
  ['a git URL', () => `git+file://${process.cwd()}`],
])(
  'installed from %s, the demo and the server run on each Node',
  async (name, from) => {
    const cwd = await install(name.replace(/\W/g, '-'), [from()]);
    for (const bin of NODES) {
      expect(await run('node_modules/.bin/hookline', ['demo', '--once'], { cwd, env: withNode(bin) })).toMatch(
        /undelivered/,
      );
      await expectServes(cwd, withNode(bin));
    }
  },
  300_000,
);

test('installed without embedded ClickHouse, it runs on a server and otherwise says what is missing', async () => {
  const cwd = await install('lean', [tarball]);
  await run('rm', ['-r', 'node_modules/chdb', 'node_modules/@chdb'], { cwd });
  expect(existsSync(join(cwd, 'node_modules/chdb'))).toBe(false);
  await expect(run('node_modules/.bin/hookline', ['serve', '--port', '0'], { cwd })).rejects.toThrow(
    'HOOKLINE_CLICKHOUSE_URL',
  );
  const front = await startClickHouseFront();
  await expectServes(cwd, { HOOKLINE_CLICKHOUSE_URL: front.url, HOOKLINE_DATA_DIR: 'other' }).finally(() =>
    front.close(),
  );
}, 120_000);
