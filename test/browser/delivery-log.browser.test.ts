import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { eventually } from '@hookline/testkit/eventually';
import { clipboardOf, press, rowCount, rowsOf, see, setUpStage } from './stage.ts';

const stage = setUpStage();
const drawerOf = (page) => page.getByRole('complementary', { name: 'Delivery' });

test('filters live in the address, and survive a reload and the Back button', async () => {
  const { id } = await stage.webhook('filters', ({ body }) => (body.includes('sms.') ? 500 : 200));
  await Promise.all([
    stage.deliver('filters', 'delivered', 3),
    stage.deliver('filters', 'undelivered', 2, { first: 4, event: 'sms.sent' }),
  ]);
  const page = await stage.open('/webhooks');
  await page.getByRole('link', { name: /\/filters$/ }).click();
  await rowCount(page, 5);

  await press(page, 'Undelivered');
  await page.getByLabel('Code').selectOption('Rejected');
  await page.getByLabel('Time window').selectOption('Last hour');
  expect(page.url()).toContain(`/webhooks/${id}?status=undelivered&code=WEBHOOK_REJECTED&last=1h`);
  await page.reload();
  await rowCount(page, 2);

  await page.getByLabel('Type').fill('order.*');
  await see(page, 'No deliveries match');
  await page.goBack();
  await rowCount(page, 2);
  expect(await page.getByLabel('Type').inputValue()).toBe('');

  await press(page, 'Clear');
  await page.getByLabel('Event or delivery id').fill(' filters_2 ');
  await rowCount(page, 1);
  await see(rowsOf(page), 'filters_2');
});

test('the drawer shows each attempt with advice, changes no digit, and keeps markup as text', async () => {
  const markup = '<img src="/x" id="injected">';
  await stage.webhook('drawer', { status: 401, headers: { 'x-why': markup }, body: markup }, { description: markup });
  const data = String.raw`{"id":9007199254740993,"p":10.50,"x":1e400,"10":2,"2":3, "s":"\u00e9 é \/ it's $(echo no)"}`;
  const body = `{"id":"drawer_1","tenant":"drawer","event":"order.paid","data":${data}}`;
  await stage.api.publish([body]);
  const [delivery] = await stage.settled('drawer', 'undelivered', ['drawer_1']);

  const page = await stage.open('/deliveries');
  await page.getByLabel('Event, delivery or webhook id').fill(delivery.id);
  const drawer = drawerOf(page);
  await see(drawer, '2 attempts');
  await page.reload();
  await see(drawer, 'The receiver refused the credentials.');
  expect(await drawer.getByRole('region', { name: 'Response body' }).textContent()).toBe(markup);
  expect(await page.locator('#injected').count()).toBe(0);
  const shown = await drawer.getByRole('region', { name: 'Request body' }).textContent();
  expect(shown.replace(/\s/g, '')).toBe(body.replace(/\s/g, ''));

  await press(drawer, 'Copy as curl');
  await promisify(exec)(await eventually(async () => (await clipboardOf(page)) || false), {
    env: { ...process.env, no_proxy: '*' },
  });
  const [, original, copied] = stage.receiver.received('/drawer');
  expect(String(copied.body)).toBe(body);
  expect(copied.headers['webhook-signature']).toBe(original.headers['webhook-signature']);

  stage.receiver.on('/drawer', 204);
  await press(drawer, 'Replay');
  await see(drawer, '3 attempts');
  await see(drawer, 'Delivered');
  expect(stage.receiver.received('/drawer')).toHaveLength(4);
});

test('live updates change statuses in place, and new rows wait to be asked for', async () => {
  const { id } = await stage.webhook('live', 500);
  const [mended] = await stage.deliver('live', 'undelivered', 3);
  const page = await stage.open(`/webhooks/${id}?status=undelivered`);
  await rowCount(page, 3);
  const row = rowsOf(page).filter({ hasText: mended.eventId });
  const place = await row.boundingBox();

  stage.receiver.on('/live', ({ body }) => (body.includes(mended.eventId) ? 200 : 500));
  await stage.api.post(`deliveries/${mended.id}/replay`);
  await stage.deliver('live', 'undelivered', 2, { first: 4 });
  await see(page, 'Show 2 new');
  await see(row, /^Delivered$/);
  expect(await row.boundingBox()).toEqual(place);

  await press(page, 'Show 2 new');
  await rowCount(page, 4);
});

test('a selection, and then all that matches beyond the first page, is counted first and replayed once', async () => {
  const { id } = await stage.webhook('bulk', 200, { enabled: false });
  await stage.deliver('bulk', 'undelivered', 122);
  const page = await stage.open(`/webhooks/${id}`);
  await press(page, 'Enable');
  await page.getByText('This webhook is disabled').waitFor({ state: 'detached' });
  await rowCount(page, 50);
  const dialog = page.getByRole('dialog');

  for (const index of [0, 1]) await rowsOf(page).nth(index).getByRole('checkbox').check();
  await press(page, 'Replay 2 selected…');
  await press(dialog, 'Replay 2 deliveries');
  await see(dialog, '2 delivered');
  await press(dialog, 'Done');

  await press(page, 'Replay matching…');
  await see(dialog, '120 deliveries will be sent again');
  expect(stage.receiver.received('/bulk')).toHaveLength(2);
  await press(dialog, 'Replay 120 deliveries');
  await see(dialog, '120 delivered');
  const sent = stage.receiver.received('/bulk').map(({ headers }) => headers['webhook-id']);
  expect([sent.length, new Set(sent).size]).toEqual([122, 122]);
  await press(dialog, 'Done');

  for (const count of [100, 122]) {
    await press(page, 'Load more');
    await rowCount(page, count);
  }
  await page.getByRole('link', { name: 'Replays' }).click();
  await see(page, '120 of 120');
});

test('the keyboard alone walks the log, and gets its place back', async () => {
  const { id } = await stage.webhook('keys');
  const [newest, next] = await stage.deliver('keys', 'delivered', 2);
  const page = await stage.open(`/webhooks/${id}`);
  await rowCount(page, 2);
  await page.keyboard.press('j');
  await see(drawerOf(page), newest.eventId);
  await page.keyboard.press('j');
  await see(drawerOf(page), next.eventId);
  await page.keyboard.press('Escape');
  await drawerOf(page).waitFor({ state: 'detached' });
  await page.keyboard.press('Enter');
  await see(drawerOf(page), next.eventId);
  await page.keyboard.press('/');
  await page.keyboard.type(newest.eventId);
  await rowCount(page, 1);
});

test('times and typed windows are in the viewer’s zone, or in UTC on request', async () => {
  const { id } = await stage.webhook('zones');
  const [{ createdAt }] = await stage.deliver('zones', 'delivered');
  const inNairobi = new Date(Date.parse(createdAt) + 3 * 3_600_000).toISOString();
  const page = await stage.open(`/webhooks/${id}?from=2026-01-05T07:00:00Z`, { timezoneId: 'Africa/Nairobi' });
  await see(rowsOf(page), inNairobi.slice(11, 19));
  expect(await page.getByLabel('From').inputValue()).toBe('2026-01-05T10:00');
  await page.getByLabel('To', { exact: true }).fill('2026-01-05T11:30');
  await see(page, 'No deliveries match');
  expect(new URL(page.url()).searchParams.get('to')).toBe('2026-01-05T08:30:00.000Z');

  await press(page, 'Clear filters');
  await press(page, 'UTC');
  await see(rowsOf(page), createdAt.slice(11, 19));
});

test.each([
  ['wide', `[${Array.from({ length: 50_000 }, (_, index) => `{"n":${index},"s":"a"}`)},"end"]`],
  ['deep', `${'['.repeat(500_000)}"end"${']'.repeat(500_000)}`],
])('a %s payload of 1 MB is all there, and little of it is marked up', async (tenant, data) => {
  await stage.webhook(tenant);
  const body = `{"id":"${tenant}_1","tenant":"${tenant}","event":"big","data":${data}}`;
  await stage.api.publish([body]);
  const [{ id }] = await stage.settled(tenant, 'delivered', [`${tenant}_1`]);
  const page = await stage.open(`/deliveries?delivery=${id}`);
  const payload = page.locator('[aria-label="Request body"]');
  expect((await payload.textContent()).replace(/\s/g, '') === body).toBe(true);
  expect(await payload.locator('*').count()).toBeLessThan(5000);
});
