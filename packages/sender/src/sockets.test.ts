import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { eventually } from '@hookline/testkit/eventually';
import { sendingKit } from '@hookline/testkit/sending';
import { capacityFor } from './capacity.ts';

const { sender, receiver, rawServer } = sendingKit();
const OK = 'HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n';
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test('the most recently freed socket is used again', async () => {
  const server = await receiver();
  const { post } = sender();
  await Promise.all(times(4, () => post(server.url('/burst'))));
  for (let count = 0; count < 5; count++) await post(server.url('/calm'));
  expect(server.sockets.opened).toBe(4);
  expect(new Set(server.received('/calm').map(({ connection }) => connection)).size).toBe(1);
});

test.each([
  ['closes each socket after answering, unannounced', (socket) => socket.end(OK)],
  [
    'resets a kept socket when it is used again',
    (socket, count) => (count > 1 ? socket.resetAndDestroy() : socket.write(OK)),
  ],
  [
    'parts from a kept socket with a 408',
    (socket, count) =>
      socket.write(count > 1 ? 'HTTP/1.1 408 Timeout\r\nConnection: close\r\ncontent-length: 0\r\n\r\n' : OK),
  ],
])('every request succeeds at once with a server that %s', async (_, onData) => {
  const server = await rawServer(onData);
  const { post } = sender();
  for (let count = 0; count < 20; count++) expect(await post(server.url)).toMatchObject({ response: { status: 200 } });
});

test('a new socket that is closed without an answer is not tried again', async () => {
  const server = await rawServer((socket) => socket.end());
  expect((await sender().post(server.url)).reason).toBe(
    `127.0.0.1:${server.port} closed the connection without answering`,
  );
  expect(server.sockets.size).toBe(1);
});

test('a request does not wait behind hanging ones on its origin, and a stop costs them no attempt', async () => {
  const server = await receiver(({ path }) => (path === '/hang' ? 'hang' : 200));
  const { post, close } = sender();
  const hanging = times(300, () => post(server.url('/hang')));
  await server.waitFor(300);
  expect((await post(server.url('/well'))).response.status).toBe(200);
  await close();
  expect(new Set((await Promise.all(hanging)).map(({ kind }) => kind))).toEqual(new Set(['shortage']));
  await eventually(() => server.sockets.open === 0);
});

test('each request times out at its own deadline, never early, and its socket is closed', async () => {
  const server = await receiver('hang');
  const { post } = sender({ timeoutMs: 1000 });
  const timed = async () => {
    const start = performance.now();
    expect(await post(server.url())).toEqual({
      kind: 'timeout',
      reason: expect.stringContaining('timed out after 1s waiting for an answer'),
    });
    expect(performance.now() - start).toBeGreaterThanOrEqual(1000);
  };
  const first = timed();
  await server.waitFor(1);
  await Promise.all([first, timed()]);
  await eventually(() => server.sockets.open === 0);
});

test('idle sockets make way within the capacity, and a request beyond it is a shortage', async () => {
  const servers = await Promise.all(times(6, () => receiver(({ path }) => (path === '/hang' ? 'hang' : 200))));
  const { post } = sender({ capacity: 3 });
  const openAre = (counts) => eventually(() => expect(servers.map(({ sockets }) => sockets.open)).toEqual(counts));
  for (const server of servers) await post(server.url());
  await openAre([0, 0, 0, 1, 1, 1]);
  times(3, () => post(servers[0].url('/hang')));
  await openAre([3, 0, 0, 0, 0, 0]);
  expect((await post(servers[1].url())).kind).toBe('shortage');
});

test("a socket opened under one tenant's allowance never serves another tenant", async () => {
  const server = await receiver();
  const { post } = sender({ allow: 'acme=127.0.0.0/8' });
  const url = `http://inside.test:${server.port}/`;
  expect((await post(url, { tenant: 'acme' })).response.status).toBe(200);
  expect(await post(url, { tenant: 'other' })).toEqual({
    kind: 'unreachable',
    reason: expect.stringMatching(/inside\.test.*127\.0\.0\.1 is a loopback address.*HOOKLINE_ALLOW_NETWORKS/),
  });
  expect(server.requests).toHaveLength(1);
});

test('the capacity leaves descriptors for the rest of the process', () => {
  expect([128, 1024, 20_000, Infinity].map(capacityFor)).toEqual([32, 384, 9872, 16_384]);
});

test('running out of file descriptors is a shortage', async () => {
  const server = await receiver();
  const script = `
    import { openSync } from 'node:fs';
    import { createGuard, createSender, parseAllowNetworks } from '@hookline/sender';
    const guard = createGuard({ allowNetworks: parseAllowNetworks('127.0.0.1') });
    const sender = createSender({ timeoutMs: 20000, guard, dnsServers: ['127.0.0.1:${server.port}'] });
    const { stdout } = process;
    try { for (;;) openSync('/dev/null', 'r'); } catch {}
    const post = (url) => sender.send({ url, tenant: 'acme', headers: {}, body: Buffer.from('{}') });
    stdout.write(JSON.stringify([await post('${server.url()}'), await post('http://shop.test./')]));`;
  const command = 'ulimit -n 256 && exec "$0" --import tsx --input-type=module -e "$1"';
  const { stdout } = await promisify(execFile)('sh', ['-c', command, process.execPath, script]);
  const shortage = { kind: 'shortage', reason: expect.stringContaining('EMFILE') };
  expect(JSON.parse(stdout)).toEqual([shortage, shortage]);
});
