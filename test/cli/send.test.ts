import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { spawnHookline } from '@hookline/testkit/hookline-process';
import { startReceiver } from '@hookline/testkit/receiver';

const DATA = String.raw`{"id":9007199254740993,"p":10.50,"x":1e400,"b":1,"10":2,"2":3, "s":"\u00e9 é \/"}`;
const event = (id, between = '') => `{${between}"id":"${id}","event":"a.b",${between}"data":${DATA}${between}}`;

let hookline = null;
let receiver = null;

beforeAll(async () => {
  [hookline, receiver] = await Promise.all([
    startHookline({ env: { HOOKLINE_MAX_EVENT_BYTES: '2MB' } }),
    startReceiver(),
  ]);
  await hookline.api.post('webhooks', { url: receiver.url(), events: ['a.*'] });
});
afterAll(() => Promise.all([hookline?.close(), receiver?.close()]));

const bodies = () => receiver.requests.map(({ body }) => body.toString());
const arrive = (events) => eventually(() => expect(bodies()).toEqual(expect.arrayContaining(events)));

function sendFile(text, ...flags) {
  writeFileSync(join(hookline.home, 'input'), text);
  return hookline.cli(['send', 'input', ...flags]);
}

test('one event arrives byte for byte, and is shown so', async () => {
  const pretty = event('one', '\n  ');
  expect(await sendFile(`${pretty}\n`)).toMatchObject({ code: 0, stdout: 'Published 1 event: one\n' });
  await arrive([pretty]);
  await eventually(async () => (await hookline.api.request('GET', 'events/one')).status === 200);
  expect((await hookline.cli(['events', 'show', 'one', '--body'])).stdout).toBe(pretty);
});

test('an array keeps the bytes and the order of its elements', async () => {
  const events = [event('first'), event('second', '\r\n'), event('third')];
  const { stdout } = await sendFile(`[\n${events.join(',\n')}\n]`, '--json');
  expect(JSON.parse(stdout)).toEqual({ count: 3, ids: ['first', 'second', 'third'] });
  await arrive(events);
});

test.each([[[]], [['--stream']]])('lines from standard input may have a BOM, CRLF and gaps (%j)', async (flags) => {
  const events = [event(`up${flags}`), event(`down${flags}`)];
  const input = `\ufeff${events.join('\r\n\r\n')}\r\n`;
  expect(await hookline.cli(['send', '-', ...flags], { input })).toMatchObject({
    code: 0,
    stdout: 'Published 2 events.\n',
  });
  await arrive(events);
});

test("more than one request holds is sent in parts, up to the server's own size limit", async () => {
  const lines = Array.from({ length: 10_500 }, (_, n) => `{"id":"bulk-${n}","event":"bulk","data":${n}}`);
  lines.push(`{"id":"large","event":"bulk","data":"${'x'.repeat(1_500_000)}"}`);
  const { ids } = JSON.parse((await sendFile(lines.join('\n'), '--json')).stdout);
  expect(ids).toEqual(lines.map((line) => JSON.parse(line).id));
});

test('every fault is named by its line, and nothing is sent', async () => {
  const { code, stderr } = await sendFile(
    [event('never'), '', '{"event":"a.b"}', 'oops', '{"event":"a.b","data":{}'].join('\n'),
  );
  expect(code).toBe(1);
  expect(stderr).toMatch(
    /Nothing was sent: line 3: "data" is required\n.*line 4: .*not JSON.*\n.*line 5: .*never closed/,
  );
  await hookline.api.publish([event('marker')]);
  await arrive([event('marker')]);
  expect(bodies()).not.toContain(event('never'));
});

test.each([
  ['', 'There is no event in input'],
  [Buffer.from(`\ufeff${event('wide')}`, 'utf16le'), 'not UTF-8'],
])('a file that holds no event says why (%#)', async (text, why) => {
  expect(await sendFile(text)).toMatchObject({ code: 1, stderr: expect.stringContaining(why) });
});

test('listen registers itself, verifies what arrives, fails as told and leaves nothing behind', async () => {
  const args = ['listen', '--port', '0', '--register', '--fail', '1', '--json'];
  const listener = spawnHookline(args, { env: hookline.env, cwd: hookline.home });
  try {
    await eventually(() => listener.stderr().includes('Listening'));
    await hookline.api.publish([event('heard')]);
    await eventually(() => listener.stdout().endsWith('\n'));
    expect(JSON.parse(listener.stdout())).toMatchObject({ body: event('heard'), verified: true, status: 500 });
  } finally {
    expect((await listener.signal('SIGTERM')).code).toBe(0);
  }
  expect(await hookline.api.all('webhooks')).toHaveLength(1);
});
