import { setImmediate as nextTurn } from 'node:timers/promises';
import { limits } from '@hookline/core';
import { eventually } from '@hookline/testkit/eventually';
import { sendingKit } from '@hookline/testkit/sending';

const { sender, receiver, rawServer } = sendingKit();
const OK = 'HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok';
const answerTo = async (text) => sender().post((await rawServer((socket) => socket.write(text))).url);

test('the bytes and headers arrive, with only host, content-length and connection added', async () => {
  const server = await receiver({ status: 202, headers: { 'X-Many': ['a', 'b'], constructor: 'c' }, body: 'é' });
  const body = Buffer.from('{"t":"ሰላም 🌍"}');
  const { response } = await sender().post(server.url(), { body, headers: { 'webhook-id': 'evt_1' } });
  expect(response).toMatchObject({ status: 202, headers: { 'x-many': 'a, b', constructor: 'c' }, body: 'é' });
  expect(server.requests[0].body).toEqual(body);
  expect({ ...server.requests[0].headers }).toEqual({
    host: `127.0.0.1:${server.port}`,
    connection: 'keep-alive',
    'content-length': String(body.length),
    'webhook-id': 'evt_1',
  });
});

test.each([
  ...['/?a=1&b=x/y&a=2', '/a%2Fb?k=1%3A2', "/a/../b//c?name='x'&empty=", '/a?'].map((path) => [path, path]),
  ['?a=1', '/?a=1'],
  ['', '/'],
  ['/é b#part', '/%C3%A9%20b'],
])('the path "%s" is sent as saved', async (path, sent) => {
  const server = await receiver();
  await sender().post(server.origin + path);
  expect(server.requests[0].path).toBe(sent);
});

test.each([204, 299, 302, 410, 503])('%i is reported after one request, and nothing is followed', async (status) => {
  const server = await receiver({ status, headers: { location: '/next', 'content-type': 'application/json' } });
  const { response } = await sender().post(server.url());
  expect(response).toMatchObject({ status, headers: { location: '/next' }, body: '' });
  expect(server.requests).toHaveLength(1);
});

test.each([
  'HTTP/1.1 100 Continue\r\n\r\n',
  'HTTP/1.1 103 Early Hints\r\nlink: </100>\r\n\r\n',
  'HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 100 Continue\r\nx: y\r\n\r\nHTTP/1.1 100\r\n\r\n',
])('the interim answer %j is skipped, whole or a byte at a time', async (interim) => {
  const server = await rawServer(async (socket, count) => {
    for (const piece of count === 1 ? [interim + OK] : interim + OK) await nextTurn(socket.write(piece));
  });
  const { post } = sender();
  const expected = { status: 200, headers: { 'content-length': '2' }, body: 'ok' };
  expect((await post(server.url)).response).toEqual(expected);
  expect((await post(server.url)).response).toEqual(expected);
  expect(server.sockets.size).toBe(1);
});

test('interim answers without end are cut off', async () => {
  const answer = await answerTo('HTTP/1.1 102 Processing\r\n\r\n'.repeat(50_000));
  expect(answer).toEqual({ kind: 'unreachable', reason: expect.stringContaining('without a final status') });
});

test('64 KB of headers are taken, and the ones that matter are kept; more is a failure that says so', async () => {
  const withHeaders = (count) =>
    `HTTP/1.1 429 No\r\n${`x-pad: ${'p'.repeat(1000)}\r\n`.repeat(count)}Retry-After: 30\r\ncontent-length: 0\r\n\r\n`;
  const { headers } = (await answerTo(withHeaders(65))).response;
  expect(headers['retry-after']).toBe('30');
  expect(Object.entries(headers).join('').length).toBeLessThan(limits.storedHeaderBytes);
  expect((await answerTo(withHeaders(66))).reason).toContain('more than 64 KB of headers');
});

test('a body is kept as well-formed text, and never cut inside a character', async () => {
  const { post } = sender();
  const bodyOf = async (body) => (await post((await receiver({ body })).url())).response.body;
  expect(await bodyOf(Buffer.from([0, 0xff, 0xfe]))).toBe('\0\ufffd\ufffd');
  const start = 'a'.repeat(limits.storedBodyBytes - 2);
  expect(await bodyOf(`${start}🌍 and more`)).toBe(start);
});

test('a 200 with an endless body is delivered and hung up on', async () => {
  const chunk = Buffer.alloc(65_536, 'x');
  const server = await receiver((_, response) => {
    response.on('drain', () => response.write(chunk)).write(chunk);
    return 'manual';
  });
  const { response } = await sender({ timeoutMs: 600_000 }).post(server.url());
  expect(response).toMatchObject({ status: 200, body: 'x'.repeat(limits.storedBodyBytes) });
  await eventually(() => server.sockets.open === 0);
});

test('a 200 whose body stalls is delivered at the deadline, and frees its slot', async () => {
  const slow = await rawServer((socket) => socket.write('HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\nx'));
  const { post } = sender({ timeoutMs: 1500, capacity: 1 });
  expect((await post(slow.url)).response).toMatchObject({ status: 200, body: 'x' });
  expect((await post((await receiver()).url())).response.status).toBe(200);
});

test.each([
  ['content-length: 99\r\n\r\nshort', 'short'],
  ['transfer-encoding: chunked\r\n\r\n2\r\nok\r\nnonsense', 'ok'],
  ['\r\nuntil the end', 'until the end'],
])('the status stands when the rest is %j and the socket closes', async (rest, body) => {
  const server = await rawServer((socket) => socket.end(`HTTP/1.1 200 OK\r\n${rest}`));
  expect((await sender().post(server.url)).response).toMatchObject({ status: 200, body });
});

test.each(['SSH-2.0-OpenSSH\r\n', 'HTTP/1.1 101 Switching\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n'])(
  'the answer %j is no HTTP answer',
  async (text) => {
    expect(await answerTo(text)).toEqual({ kind: 'unreachable', reason: expect.stringContaining('HTTP/1.1') });
  },
);

test('a request that cannot be written is a failure, not an exception', async () => {
  const { post } = sender();
  const server = await receiver();
  expect((await post(server.url(), { headers: { 'x-shop': 'a\r\nb: c' } })).reason).toContain('invalid x-shop header');
  expect((await post('no url')).kind).toBe('unreachable');
  expect(server.requests).toEqual([]);
});
