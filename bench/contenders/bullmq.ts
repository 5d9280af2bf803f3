import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Queue } from 'bullmq';
import { urlsByTenant } from './signed.ts';

async function startRedis(dir) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const settings = { bind: '127.0.0.1', port, dir, save: '', appendonly: 'yes', appendfsync: 'everysec' };
  const redis = spawn(
    'redis-server',
    Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]),
  );
  await new Promise((resolve, reject) => {
    redis.stdout.on('data', (text) => String(text).includes('Ready to accept') && resolve());
    redis.on('error', () => reject(new Error('The benchmark needs redis-server on the PATH.')));
  });
  return { redis, port };
}

export const bullmq = {
  name: 'BullMQ on Redis',
  async start(rig, webhooks) {
    const dir = mkdtempSync(join(rig.dir, 'redis-'));
    const { redis, port } = await startRedis(dir);
    const env = { ...process.env, ...rig.receiver.env };
    const worker = fork(new URL('bullmq-worker.ts', import.meta.url), [port], { env });
    await once(worker, 'message');
    const queue = new Queue('webhooks', {
      connection: { host: '127.0.0.1', port },
      defaultJobOptions: { removeOnComplete: true, attempts: 6, backoff: { type: 'exponential', delay: 30_000 } },
    });
    const urls = urlsByTenant(webhooks);
    const jobsOf = ({ id, tenant, body }) =>
      urls.get(tenant).map(({ href }) => ({ name: 'post', data: { url: href, id, body: body.toString() } }));
    return {
      pids: { sender: worker.pid, store: redis.pid },
      publish: (events) => queue.addBulk(events.flatMap(jobsOf)),
      async close() {
        await queue.close();
        for (const child of [worker, redis]) await (child.kill('SIGKILL') && once(child, 'exit'));
        rmSync(dir, { recursive: true, force: true });
      },
    };
  },
};
