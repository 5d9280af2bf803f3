import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually } from '@hookline/testkit/eventually';
import { startNameServer } from '@hookline/testkit/name-server';
import { sendingKit } from '@hookline/testkit/sending';
import { createResolver } from './resolver.ts';

const { sender, receiver, keep } = sendingKit();

async function setUp(zone, { hosts = '', resolvConf = '' } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'hookline-dns-'));
  keep({ close: () => rmSync(folder, { recursive: true }) });
  const files = { hostsFile: join(folder, 'hosts'), resolvConf: join(folder, 'resolv.conf') };
  writeFileSync(files.hostsFile, hosts);
  writeFileSync(files.resolvConf, resolvConf);
  const { address, asked } = keep(await startNameServer(zone));
  const time = { now: 0 };
  return { asked, time, resolver: keep(createResolver({ servers: [address], ...files, now: () => time.now })) };
}

test('names that stall delay no other name', async () => {
  const { resolver, asked } = await setUp((name) => (name.startsWith('stall') ? 'stall' : ['127.0.0.1']));
  const { port } = await receiver();
  const { post } = sender({ resolver });
  const ended = [];
  for (let index = 0; index < 20; index++)
    post(`http://stall${index}.test:${port}/`).then((answer) => ended.push(answer));
  await eventually(() => asked.length >= 20);
  expect((await post(`http://well.test:${port}/`)).response.status).toBe(200);
  expect(ended).toEqual([]);
});

test.each([
  ['stall', 'timeout', 'timed out after 1s resolving shop.test in DNS'],
  ['fail', 'unreachable', 'DNS could not resolve shop.test: its name servers failed (SERVFAIL)'],
  [undefined, 'unreachable', 'DNS could not resolve shop.test: it has no address; check its spelling'],
  [[], 'unreachable', 'DNS could not resolve shop.test: it has no address; check its spelling'],
])('the DNS answer %j is a failure with its reason', async (answer, kind, reason) => {
  const { resolver } = await setUp(() => answer);
  expect(await sender({ resolver, timeoutMs: 1000 }).post('https://shop.test/')).toEqual({ kind, reason });
});

test.each([
  ['my_app.test', 'my_app.test'],
  ['Bücher.test', 'xn--bcher-kva.test'],
])('the host %s is delivered to', async (host, ascii) => {
  const { resolver } = await setUp((name) => (name === ascii ? ['127.0.0.1'] : undefined));
  const server = await receiver();
  await sender({ resolver }).post(`http://${host}:${server.port}/`);
  expect(server.requests[0].headers.host).toBe(`${ascii}:${server.port}`);
});

test('an answer is shared, and kept for its time to live; a failure only briefly', async () => {
  const zone = { 'shop.test': ['127.0.0.1', '::1'] };
  const { resolver, asked, time } = await setUp((name) => zone[name]);
  await Promise.all([resolver('shop.test'), resolver('shop.test')]);
  await expect(resolver('new.test')).rejects.toMatchObject({ code: 'ENOTFOUND' });
  zone['shop.test'] = zone['new.test'] = ['127.0.0.2'];
  time.now = 59_000;
  expect(await resolver('shop.test')).toEqual(['127.0.0.1', '::1']);
  expect(await resolver('new.test')).toEqual(['127.0.0.2']);
  time.now = 60_000;
  expect(await resolver('shop.test')).toEqual(['127.0.0.2']);
  expect(asked).toEqual(['shop.test', 'new.test', 'new.test', 'shop.test']);
});

test('one family is enough, even when the question for IPv6 is never answered', async () => {
  const { resolver } = await setUp((name, type) =>
    name === 'six.test' ? ['::1'] : type === 'A' ? ['127.0.0.1'] : 'stall',
  );
  expect(await resolver('six.test')).toEqual(['::1']);
  expect(await resolver('four.test')).toEqual(['127.0.0.1']);
});

test('the hosts file and localhost need no name server', async () => {
  const hosts = '# 127.0.0.9 app\r\n127.0.0.2\tApp app.test # ours\r\n\r\n::1 app\r\n';
  const { resolver, asked } = await setUp(() => undefined, { hosts });
  expect(await resolver('app')).toEqual(['127.0.0.2', '::1']);
  expect(await resolver('app.test.')).toEqual(['127.0.0.2']);
  expect(await resolver('api.localhost')).toEqual(['127.0.0.1', '::1']);
  expect(asked).toEqual([]);
});

test('search domains are tried in the order that ndots gives', async () => {
  const zone = (name) => (['app.svc.test', 'a.b.test'].includes(name) ? ['127.0.0.1'] : undefined);
  const { resolver, asked } = await setUp(zone, { resolvConf: 'search ns.test svc.test\noptions edns0 ndots:2\n' });
  await resolver('app');
  await resolver('a.b.test');
  expect(asked).toEqual(['app.ns.test', 'app.svc.test', 'a.b.test']);
});
