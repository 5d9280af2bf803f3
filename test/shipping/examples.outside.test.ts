import { spawn } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { freePorts } from '@hookline/testkit/kafka/start-kafka';
import { run, scratchFolder, strangersEnv } from './shell.ts';

const folder = scratchFolder();
const EXAMPLES = {
  express: {
    install: (cwd) => run('npm', ['install'], { cwd }),
    command: () => ['node', ['receiver.js']],
  },
  flask: {
    async install(cwd) {
      await run('python3', ['-m', 'venv', 'venv'], { cwd });
      await run('venv/bin/pip', ['install', '-r', 'requirements.txt'], { cwd });
    },
    command: (port) => ['venv/bin/flask', ['--app', 'receiver', 'run', '--port', port]],
  },
};
const PAYMENTS = 'import sqlite3; print(sqlite3.connect("receiver.db").execute("SELECT * FROM payments").fetchall())';

let hookline;
const children = [];
beforeAll(async () => {
  hookline = await startHookline({ env: { HOOKLINE_RETRY_SCHEDULE: '100ms' } });
});
afterAll(async () => {
  for (const child of children) child.kill('SIGKILL');
  await hookline?.close();
});

test.concurrent.each(Object.keys(EXAMPLES))(
  'the %s receiver does the work once, however often it is sent',
  async (name) => {
    const { api } = hookline;
    const cwd = join(folder, name);
    cpSync(join('examples', name), cwd, { recursive: true });
    await EXAMPLES[name].install(cwd);
    const port = String((await freePorts(1))[0]);
    const url = `http://127.0.0.1:${port}/webhooks`;
    const { id, secret } = await api.post('webhooks', { tenant: name, url });
    const forge = () => fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' });
    async function startExample() {
      const env = { ...strangersEnv(), WEBHOOK_SECRET: secret, PORT: port };
      const child = spawn(...EXAMPLES[name].command(port), { cwd, env, stdio: 'ignore' });
      children.push(child);
      expect((await eventually(forge)).status).toBe(401);
      return child;
    }
    const settled = (eventId, expected) =>
      eventually(async () => {
        const { data } = await api.get(`webhooks/${id}/deliveries?eventId=${eventId}`);
        expect(data).toMatchObject([expected]);
        return api.get(`deliveries/${data[0].id}`);
      });
    const payment = (eventId, data) => ({ id: eventId, event: 'payment.succeeded', tenant: name, data });

    const first = await startExample();
    // The same id with other bytes is a delivery of its own, so these two arrive at once.
    await api.publish([1, 2].map((copy) => payment('twice', { customer: 'ሰላም', amount: 5, copy })));
    await api.publish([payment('paid', { customer: 'b', amount: 7 }), payment('broken', {})]);
    const paid = await settled('paid', { status: 'delivered' });
    const broken = await settled('broken', { status: 'undelivered' });
    expect(broken.attempts.map(({ response }) => response.status)).toEqual([500, 500]);
    await eventually(
      async () => (await api.all(`webhooks/${id}/deliveries?eventId=twice&status=delivered`)).length === 2,
    );

    await new Promise((resolve) => first.once('exit', resolve).kill('SIGKILL'));
    await startExample();
    await Promise.all([1, 2].map(() => api.post(`deliveries/${paid.id}/replay`)));
    const replayed = await settled('paid', { attemptCount: 3 });
    expect(replayed.attempts.map(({ response }) => response.status)).toEqual([204, 204, 204]);
    const payments = await run('python3', ['-c', PAYMENTS], { cwd });
    expect(payments.match(/\(.*?\)/g).sort()).toEqual(["('b', 7)", "('ሰላም', 5)"]);
  },
  180_000,
);
