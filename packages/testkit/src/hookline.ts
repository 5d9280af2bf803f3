import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { topicNames } from '@hookline/core';
import { apiClient } from './hookline-api.ts';
import { runHookline, spawnHookline } from './hookline-process.ts';

const START_LIMIT_MS = 50_000;

/**
 * Runs the built program's `serve` on a folder, a port, a topic prefix and keys of its own, with loopback receivers
 * allowed. Call `close()` when done.
 *
 * - `log`: `embedded`, or `kafka` for the broker in `HOOKLINE_TEST_KAFKA`.
 * - `env`: settings by their full names, such as `HOOKLINE_RETRY_SCHEDULE`. An empty one is unset. The address is
 *   read from the log, so its level and format must stay as they are.
 * - `until`: resolves once it is `ready`, or as soon as it is `listening`.
 *
 * A start that fails rejects with an error that has the program's `exitCode` and `output`.
 */
export async function startHookline({ log = 'embedded', env = {}, until = 'ready' } = {}) {
  if (log === 'kafka' && !(env.HOOKLINE_KAFKA_BROKERS ?? process.env.HOOKLINE_TEST_KAFKA)) {
    throw new Error('No broker: name the file *.kafka.test.ts, or set HOOKLINE_TEST_KAFKA.');
  }
  const home = mkdtempSync(join(tmpdir(), 'hookline-test-'));
  const settings = {
    HOOKLINE_DATA_DIR: join(home, 'data'),
    HOOKLINE_PORT: '0',
    HOOKLINE_API_KEY: `test_${randomBytes(24).toString('hex')}`,
    HOOKLINE_MASTER_KEY: randomBytes(32).toString('base64'),
    HOOKLINE_TOPIC_PREFIX: log === 'kafka' ? `t${randomBytes(5).toString('hex')}` : 'hookline',
    HOOKLINE_ALLOW_NETWORKS: '127.0.0.0/8,::1/128',
    ...(log === 'kafka' && { HOOKLINE_KAFKA_BROKERS: process.env.HOOKLINE_TEST_KAFKA, HOOKLINE_PARTITIONS: '4' }),
    ...env,
  };
  const outputs = [];
  let serving = null;

  const hookline = {
    /** The settings in force. */
    env: settings,
    /** The working directory of the server and of `cli`; removed by `close`. */
    home,
    dataDir: settings.HOOKLINE_DATA_DIR,
    prefix: settings.HOOKLINE_TOPIC_PREFIX,
    topics: topicNames(settings.HOOKLINE_TOPIC_PREFIX),
    brokers: settings.HOOKLINE_KAFKA_BROKERS,
    /** Such as `http://127.0.0.1:41234`. A restart keeps it. */
    url: '',
    /** The admin key. */
    key: '',
    pid: 0,
    /** A client with the admin key; see `apiClient`. */
    api: undefined,
    /** A client with another key. */
    as: (key) => apiClient(hookline.url, key),
    /** Everything that it has printed, restarts included. */
    output: () => outputs.map((output) => output()).join(''),
    /** Resolves with `{ code, signal }` when the present process ends. */
    exited: () => serving.exited,
    /** SIGTERM, or another signal. Resolves with the exit code. */
    stop: async (signal = 'SIGTERM') => (await serving.signal(signal)).code,
    /** kill -9. */
    kill: async () => void (await serving.signal('SIGKILL')),
    /** Stops it if it runs, and starts it again on the same data and port, with these settings changed. */
    async restart({ env: changes = {}, until: wanted = 'ready' } = {}) {
      await hookline.stop();
      Object.assign(settings, changes);
      await launch(wanted);
    },
    /** Another process on the same Kafka topics and keys, with its own folder and port. Close it too. */
    join: ({ env: changes = {}, until: wanted = 'ready' } = {}) => {
      const { HOOKLINE_DATA_DIR, HOOKLINE_PORT, ...shared } = settings;
      return startHookline({ log, env: { ...shared, ...changes }, until: wanted });
    },
    /** Runs a command against it: `{ code, stdout, stderr }`. Options: `input`, `env`. */
    cli: (args, options = {}) => runHookline(args, { cwd: home, ...options, env: { ...settings, ...options.env } }),
    /** Kills it and removes its folder. */
    async close() {
      await hookline.kill();
      rmSync(home, { recursive: true, force: true });
    },
  };

  async function launch(wanted) {
    serving = spawnHookline(['serve'], { env: settings, cwd: home });
    outputs.push(serving.output);
    hookline.pid = serving.pid;
    hookline.url = await addressWhen(wanted, serving);
    settings.HOOKLINE_PORT = new URL(hookline.url).port;
    hookline.key = settings.HOOKLINE_API_KEY || readIfThere(join(settings.HOOKLINE_DATA_DIR, 'api-key'))?.trim();
    hookline.api = hookline.as(hookline.key);
  }

  await launch(until).catch(async (error) => {
    await hookline.close();
    throw error;
  });
  return hookline;
}

async function addressWhen(wanted, serving) {
  const deadline = Date.now() + START_LIMIT_MS;
  while (serving.running() && Date.now() < deadline) {
    const [, url] = /"url":"([^"]+)".*"msg":"listening"/.exec(serving.stdout()) ?? [];
    if (url && (wanted === 'listening' || (await isReady(url)))) return url;
    await delay(50);
  }
  const { code } = await serving.signal('SIGKILL');
  const error = new Error(`hookline serve did not become ${wanted} (exit code ${code}):\n${serving.output()}`);
  throw Object.assign(error, { exitCode: code, output: serving.output() });
}

const isReady = (url) =>
  apiClient(url)
    .request('GET', '/readyz')
    .then(
      ({ status }) => status === 200,
      () => false,
    );

function readIfThere(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}
