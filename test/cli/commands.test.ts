import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';

let hookline = null;
let receiver = null;

beforeAll(async () => {
  [hookline, receiver] = await Promise.all([
    startHookline({ env: { HOOKLINE_RETRY_SCHEDULE: '50ms' } }),
    startReceiver(),
  ]);
});
afterAll(() => Promise.all([hookline?.close(), receiver?.close()]));

/** What a command prints, when it succeeds. The first argument is split at its spaces. */
async function run(words, ...more) {
  const { code, stdout, stderr } = await hookline.cli([...words.split(' '), ...more]);
  if (code !== 0) throw new Error(`hookline ${words} exited with ${code}: ${stderr}`);
  return stdout;
}
const json = async (words, ...more) => JSON.parse(await run(words, ...more, '--json'));
const refusal = async (words) => {
  const { code, stderr } = await hookline.cli(words.split(' '));
  return code === 1 && stderr;
};

const register = (tenant) => hookline.api.post('webhooks', { tenant, url: receiver.url(`/${tenant}`) });
const publish = (tenant, ...types) => hookline.api.publish(types.map((event) => ({ tenant, event, data: {} })));
const reach = (query, count) =>
  eventually(async () => {
    const rows = await hookline.api.all(`deliveries?${query}`);
    return rows.length === count && rows;
  });

test('a webhook is made, changed, tested and deleted', async () => {
  const flags = '--tenant acme --events sms.*,paid --header X-One:1 --signature github --signature-secret s3cret';
  const { id, ...made } = await json(`webhooks create ${receiver.url('/old')} ${flags}`);
  expect(made).toMatchObject({ events: ['sms.*', 'paid'], secret: expect.stringMatching(/^whsec_/) });
  expect(
    await json(`webhooks update ${id} --url ${receiver.url('/new')} --header X-Two:2 --rate-limit 50`),
  ).toMatchObject({ rateLimit: 50 });
  expect(await run(`webhooks test ${id} --data {"p":10.50}`)).toMatch(/"data":{"p":10\.50}}\n\n200 after/);
  expect(receiver.requests).toHaveLength(1);
  expect(receiver.requests[0]).toMatchObject({
    path: '/new',
    headers: { 'x-one': '1', 'x-two': '2', 'x-hub-signature-256': expect.stringMatching(/^sha256=/) },
  });
  receiver.on('/new', 500);
  expect(await refusal(`webhooks test ${id}`)).toContain('WEBHOOK_REJECTED');
  expect(await json(`webhooks rotate-secret ${id} --overlap 0`)).toMatchObject({ overlapUntil: null });
  await run(`webhooks delete ${id}`);
  expect(await refusal(`webhooks show ${id}`)).toContain('there is no webhook');
  await eventually(async () => expect(await run(`audit --subject ${id}`)).toContain('webhook.delete'));
});

test('webhooks are exported and imported, and a bad import names its place and changes nothing', async () => {
  const { id, secret } = await register('moved');
  await run('webhooks export --tenant moved --secrets -o out.ndjson');
  const path = join(hookline.home, 'out.ndjson');
  expect(statSync(path).mode & 0o777).toBe(0o600);
  const exported = JSON.parse(readFileSync(path, 'utf8'));
  expect(exported).toMatchObject({ id, secret });

  const another = { ...exported, id: 'wh_another' };
  writeFileSync(path, `[\n${JSON.stringify(another)},\n\n${JSON.stringify({ tenant: 'moved' }, null, 2)}]`);
  expect(await refusal('webhooks import out.ndjson')).toMatch(/^error: line 4, item 2: "url"/);
  writeFileSync(path, JSON.stringify([exported, another], null, 2));
  expect(await json('webhooks import out.ndjson')).toEqual({ created: 1, updated: 0, unchanged: 1 });
});

test('an outage is read, exported, queried and replayed', async () => {
  receiver.on('/down', { status: 503, body: 'away\u001b[2J' });
  const { id } = await register('down');
  await publish('down', '=cmd()', 'plain');
  const [delivery] = await reach('tenant=down&status=undelivered', 2);

  expect(await run('deliveries list --tenant down --status undelivered --from 1h')).toMatch(
    /^ID +CREATED.*\n(dlv_.* undelivered +2 +503 .*\n){2}$/,
  );
  expect(await run(`deliveries show ${delivery.id}`)).toContain('away\\u001b[2J');
  expect(await run('deliveries export --tenant down')).toContain(",'=cmd(),");
  expect(
    await run('sql', "SELECT event, -1 AS n FROM deliveries WHERE tenant = 'down' ORDER BY event", '--format=csv'),
  ).toMatch(/^event,n\n'=cmd\(\),'?-1\nplain,/);
  expect(await run('status')).toMatch(/hookline\.dlq +2 /);
  expect((await json('dlq list --tenant down')).data).toHaveLength(2);
  expect(await json('dlq replay --from 1h --dry-run')).toMatchObject({ total: 2 });

  receiver.on('/down', 200);
  expect(await json(`deliveries replay ${delivery.id}`)).toMatchObject({ state: 'done', replayed: 1 });
  await reach('tenant=down&status=delivered', 1);
  expect(await run(`webhooks recover ${id} --since 1h`)).toMatch(/State +done.*Replayed +1\n/s);
  await reach('tenant=down&status=delivered', 2);
  expect(receiver.received('/down').filter(({ status }) => status === 200)).toHaveLength(2);
});

test('false events are held, cancelled and erased', async () => {
  await register('false');
  const hold = await json('holds create --tenant false');
  const [id] = await publish('false', 'payment.succeeded');
  await reach('tenant=false', 1);
  expect(await run(`holds show ${hold.id}`)).toContain('tenant=false');
  expect(await refusal('deliveries cancel')).toContain('--all');
  expect(await run('deliveries cancel --tenant false')).toMatch(/^Cancelled \d deliver/);
  await run(`holds lift ${hold.id}`);
  await reach('tenant=false&status=cancelled', 1);
  expect(await run(`events show ${id}`)).toContain('cancelled');

  expect(await refusal(`events erase ${id}`)).toContain('--yes');
  expect(await refusal('events erase --tenant false --ids-file - --yes')).toContain('holds no id');
  await run(`events erase ${id} --yes`);
  expect((await json('events list --tenant false')).data).toEqual([]);
  expect(receiver.received('/false')).toEqual([]);
});

test('a key works until it is revoked, and a portal link signs in as its tenant', async () => {
  const { id, key } = await json('keys create --scope read --expires 1h');
  expect(await json(`--api-key ${key} keys show`)).toMatchObject({ id, scope: 'read' });
  await run(`keys revoke ${id}`);
  expect(await refusal(`status --api-key ${key}`)).toContain('refused the key');
  const linkKey = new URL(await run('portal-link acme')).hash.replace('#key=', '');
  expect(await hookline.as(linkKey).get('me')).toMatchObject({ scope: 'tenant', tenant: 'acme' });
});

test('a list goes on over pages, and lines up wide text', async () => {
  await hookline.api.post('webhooks', { tenant: '東京', url: receiver.url('/wide') });
  await hookline.api.post('webhooks', { tenant: 'abcd', url: receiver.url('/wide') });
  const [, narrow, wide] = (await run('webhooks list -q /wide')).split('\n').map((line) => line.indexOf('enabled'));
  expect(narrow - wide).toBe(2);
  const first = await json('webhooks list -q /wide --limit 1');
  expect((await json(`webhooks list -q /wide --all --cursor ${first.nextCursor}`)).data).toMatchObject([
    { tenant: '東京' },
  ]);
});

test("a time without a zone is taken in the user's, and the command says so", async () => {
  const { stderr } = await hookline.cli(['events', 'list', '--to', '2026-01-05 10:00'], {
    env: { TZ: 'Africa/Nairobi' },
  });
  expect(stderr).toContain('in Africa/Nairobi, which is 2026-01-05T07:00:00Z');
});

test('a server that is not there is one line', async () => {
  const gone = await startReceiver();
  await gone.close();
  expect(await refusal(`status --url ${gone.origin}`)).toMatch(
    /^error: Cannot reach Hookline at .*hookline serve.*\n$/,
  );
});
