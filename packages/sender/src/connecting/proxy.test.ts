import { makeCertificate } from '@hookline/testkit/certificates';
import { eventually } from '@hookline/testkit/eventually';
import { sendingKit } from '@hookline/testkit/sending';

const { sender, receiver, rawServer, proxy: startProxy } = sendingKit();
let tls: { key: string; cert: string };
beforeAll(async () => {
  const { key, cert } = await makeCertificate({ name: 'Both', hosts: ['shop.test', 'proxy.test'] });
  tls = { key, cert };
});

test.each([
  ['http', 'http'],
  ['http', 'https'],
  ['https', 'http'],
  ['https', 'https'],
])('an %s proxy carries %s to the approved address, in one kept tunnel', async (proxyScheme, scheme) => {
  const proxy = await startProxy(proxyScheme === 'https' ? { tls } : {});
  const server = await receiver(200, scheme === 'https' ? { tls } : {});
  const { post } = sender({ proxyUrl: proxy.url, extraCa: tls.cert });
  const url = `${scheme}://shop.test:${server.port}/hook`;
  for (let count = 0; count < 2; count++) expect(await post(url)).toMatchObject({ response: { status: 200 } });
  expect(proxy.tunnels).toEqual([{ to: `127.0.0.1:${server.port}`, authorization: `Basic ${btoa('us@er:p:ss')}` }]);
  expect(server.requests[0].headers.host).toBe(`shop.test:${server.port}`);
  expect(server.requests[0].headers['proxy-authorization']).toBeUndefined();
});

test("the receiver's certificate is checked inside the tunnel, which is then closed", async () => {
  const proxy = await startProxy({ tls });
  const server = await receiver(200, { tls });
  const answer = await sender({ proxyUrl: proxy.url, extraCa: tls.cert }).post(`https://other.test:${server.port}/`);
  expect(answer).toEqual({ kind: 'unreachable', reason: expect.stringContaining('not for other.test') });
  await eventually(() => proxy.sockets.open === 0);
});

test('the guard holds behind a proxy, which itself needs no allowance', async () => {
  const proxy = await startProxy();
  const server = await receiver();
  const resolver = async (name) => [name === 'allowed.test' ? '127.0.0.2' : '127.0.0.1'];
  const { post } = sender({ proxyUrl: proxy.url, allow: '127.0.0.2', resolver });
  expect((await post(`http://shop.test:${server.port}/`)).reason).toContain('HOOKLINE_ALLOW_NETWORKS');
  expect(proxy.tunnels).toEqual([]);
  expect((await post(`http://allowed.test:${server.port}/`)).response.status).toBe(200);
});

test.each([
  ['407 Proxy Authentication Required', 'shortage'],
  ['502 Bad Gateway', 'unreachable'],
])('a proxy that answers %s gives %s', async (refusal, kind) => {
  const proxy = await startProxy({ refusal });
  const answer = await sender({ proxyUrl: proxy.url }).post((await receiver()).url());
  expect(answer).toEqual({ kind, reason: expect.stringContaining(refusal.slice(0, 3)) });
});

test('a proxy that is down uses no attempt, and its password is not shown', async () => {
  const down = await receiver();
  await down.close();
  const answer = await sender({ proxyUrl: `http://user:secret@127.0.0.1:${down.port}` }).post(down.url());
  expect(answer).toEqual({ kind: 'shortage', reason: expect.stringContaining('HOOKLINE_PROXY_URL') });
  expect(answer.reason).not.toContain('secret');
});

test('the deadline covers a tunnel that never opens', async () => {
  const silent = await rawServer(() => {});
  const answer = await sender({ proxyUrl: silent.url, timeoutMs: 1000 }).post(silent.url);
  expect(answer).toEqual({ kind: 'timeout', reason: expect.stringContaining('waiting for the proxy') });
});

test('a proxy URL of another kind stops the start', () => {
  expect(() => sender({ proxyUrl: 'proxy.test:3128' })).toThrow('HOOKLINE_PROXY_URL');
});
