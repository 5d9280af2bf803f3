import { readFile } from 'node:fs/promises';
import { WORKED_QUERIES } from '@hookline/history/worked-queries';
import { eventually } from '@hookline/testkit/eventually';
import { Webhook } from 'standardwebhooks';
import { press, rowCount, rowsOf, see, setUpStage } from './stage.ts';

const stage = setUpStage();

test('a newcomer signs in, and takes a webhook from the empty state to its deletion', async () => {
  const page = await stage.open('/', { key: null });
  const dialog = page.getByRole('dialog');
  await page.getByLabel('API key').fill('not-a-key');
  await press(page, 'Sign in');
  await see(page.getByRole('alert'), 'That key is not known');
  await page.getByLabel('API key').fill(` ${stage.hookline.key} `);
  await page.keyboard.press('Enter');
  await see(page, 'No webhooks yet');

  await press(page, 'New webhook');
  await dialog.getByLabel('URL').fill('not a url');
  await dialog.getByLabel('Tenant').fill('first');
  await press(dialog, 'Create');
  await dialog.getByRole('alert').waitFor();
  expect(await dialog.getByLabel('URL').getAttribute('aria-invalid')).toBe('true');
  await dialog.getByLabel('URL').fill(stage.receiver.url('/first'));
  await dialog.getByText('Headers, limits and body').click();
  await dialog.getByLabel('Headers').fill('X-Token: s3cret-value');
  await press(dialog, 'Create');
  const secret = await dialog.getByText(/^whsec_/).textContent();
  await dialog.getByRole('link', { name: 'Open the webhook' }).click();
  await see(page, 'No deliveries yet');

  await page.getByRole('link', { name: 'Settings' }).click();
  await press(page, 'Edit');
  await dialog.getByLabel('Description').fill('Billing');
  await dialog.getByLabel('Headers').fill(`${await dialog.getByLabel('Headers').inputValue()}\nX-More: 1`);
  await press(dialog, 'Save');
  await see(page, 'first · Billing');

  await press(page, 'Rotate…');
  await press(dialog, 'Rotate');
  const rotated = await page.getByText(/^whsec_/).textContent();
  expect(rotated).not.toBe(secret);

  stage.receiver.on('/first', { status: 202, body: 'thanks' });
  await press(page, 'Send a test…');
  await dialog.getByLabel('Data').fill('{"n":9007199254740993}');
  await press(dialog, 'Send');
  await see(dialog, 'thanks');
  const [{ body, headers }] = stage.receiver.received('/first');
  expect(String(body)).toContain('{"n":9007199254740993}');
  expect(headers).toMatchObject({ 'x-token': 's3cret-value', 'x-more': '1' });
  for (const signer of [secret, rotated]) new Webhook(signer).verify(body, headers);
  await page.keyboard.press('Escape');

  await press(page, 'Disable…');
  await press(dialog, 'Disable');
  await see(page, 'This webhook is disabled');
  await press(page, 'Delete…');
  await press(dialog, 'Delete');
  await see(page, 'No webhooks yet');

  await press(page, 'Sign out');
  await page.reload();
  await see(page, 'Sign in to Hookline');
});

test('a portal link shows one tenant alone, leaves the address at once, and ends when it is revoked', async () => {
  const [, other] = await Promise.all([stage.webhook('acme'), stage.webhook('globex')]);
  const [, [foreign]] = await Promise.all([stage.deliver('acme', 'delivered'), stage.deliver('globex', 'delivered')]);
  const admin = await stage.open('/keys');
  await press(admin, 'Portal link…');
  await admin.getByLabel('Tenant').fill('acme');
  await press(admin, 'Create');
  const link = new URL(await admin.getByText('/#key=').textContent());
  const [keyId] = /\S+$/.exec(await admin.getByText('hookline keys revoke').textContent());

  const page = await stage.open(`/${link.hash}`, { key: null });
  await see(page, 'Success rate');
  expect(page.url()).toBe(`${stage.hookline.url}/`);
  const menu = await page.getByRole('navigation', { name: 'Main' }).getByRole('link').allTextContents();
  expect(menu).toEqual(['Overview', 'Webhooks', 'Delivery Log', 'Events', 'Dead letters', 'Replays']);
  await page.goto(`/deliveries?delivery=${foreign.id}`);
  await see(page, 'Not found');
  await rowCount(page, 1);
  await see(rowsOf(page), 'acme_1');
  await page.goto(`/webhooks/${other.id}`);
  await see(page, 'Not found');

  await stage.api.delete(`keys/${keyId}`);
  await page.reload();
  await see(page, 'has expired or been revoked');
});

test('a new read key sees every tenant, is offered no change, and is signed out once revoked', async () => {
  const { id } = await stage.webhook('reader');
  await stage.deliver('reader', 'delivered');
  const admin = await stage.open('/keys');
  await press(admin, 'New key');
  await admin.getByLabel('Scope').selectOption('read');
  await press(admin, 'Create');
  const key = await admin.getByRole('dialog').locator('pre').textContent();

  const page = await stage.open(`/webhooks/${id}`, { key });
  await rowsOf(page).click();
  await see(page, '1 attempt');
  expect(await page.getByRole('button', { name: /Replay|Send a test/ }).count()).toBe(0);
  await page.getByRole('link', { name: 'Audit trail' }).click();
  await see(page, 'webhook.create');

  await press(admin, 'Done');
  await press(admin, 'Revoke…');
  await press(admin.getByRole('dialog'), 'Revoke');
  await see(page, 'has expired or been revoked');
});

test('a hold shows its banner everywhere, and what is cancelled under it is never sent', async () => {
  await stage.webhook('held');
  const page = await stage.open('/holds');
  const dialog = page.getByRole('dialog');
  await press(page, 'Place a hold');
  await dialog.getByLabel('Event type').fill('payment.*');
  await press(dialog, 'Hold');
  await page.getByRole('link', { name: 'Overview' }).click();
  await see(page, 'On hold: payment.* deliveries');
  await stage.deliver('held', 'pending', 3, { event: 'payment.succeeded' });

  await page.getByRole('link', { name: 'Review holds' }).click();
  await press(page, 'Cancel deliveries…');
  await dialog.getByLabel('Event type').fill('payment.*');
  await press(dialog, 'Count them');
  await see(dialog, '3 deliveries will be cancelled');
  await press(dialog, 'Cancel deliveries');
  await press(page, 'Lift…');
  await press(dialog, 'Lift the hold');
  await see(page, 'Nothing is on hold');
  await page.getByText('On hold: ').waitFor({ state: 'detached' });
  await stage.settled('held', 'cancelled', ['held_1', 'held_2', 'held_3']);
  expect(stage.receiver.received('/held')).toEqual([]);
});

test('a range of dead letters is counted and replayed', async () => {
  const { id } = await stage.webhook('dead', 503);
  await stage.deliver('dead', 'undelivered', 3);
  stage.receiver.on('/dead', 200);
  const page = await stage.open(`/dead-letters?webhook=${id}&last=1h`);
  await rowCount(page, 3);
  await press(page, 'Replay this range…');
  await press(page, 'Replay 3 deliveries');
  await see(page.getByRole('dialog'), '3 delivered');
});

test('an unmatched event and a reused id are explained, whatever the id holds', async () => {
  const id = 'a/b%2F?c#d';
  await stage.api.publish(
    [1, 2].map((version) => ({ id, tenant: 'nobody', event: 'lost', data: `needle ${version}` })),
  );
  await eventually(async () => (await stage.api.get('events?tenant=nobody')).data.length === 2);
  const page = await stage.open('/events');
  await page.getByLabel('Text in the payload').fill('needle 2');
  await rowCount(page, 1);
  await page.getByRole('link', { name: 'lost' }).click();
  await see(page, 'This id was reused');
  for (const text of ['Unmatched', 'needle 1', 'needle 2']) await see(page, text);
});

test('SQL runs a worked query, says what is wrong with a bad one, and downloads formulas as text', async () => {
  const page = await stage.open('/sql');
  await press(page, WORKED_QUERIES[0].title);
  await page.getByRole('table', { name: 'Result' }).waitFor();
  await page.getByLabel('Query').fill('SELECT no_such_column FROM deliveries');
  await press(page, 'Run');
  await see(page.getByRole('alert'), 'no_such_column');

  await page.getByLabel('Query').fill(`SELECT 9007199254740993 AS big, '=1+1' AS formula, -2 AS n, 'é,"' AS text`);
  await page.keyboard.press('Control+Enter');
  await see(rowsOf(page), '9007199254740993');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download CSV')]);
  expect(await readFile(await download.path(), 'utf8')).toBe(
    `\ufeffbig,formula,n,text\n9007199254740993,'=1+1,-2,"é,"""\n`,
  );
});

test('a list that is loading, and one that failed, each say so', async () => {
  const page = await stage.open('/replays');
  const request = new Promise((resolve) => page.route('**/api/v1/keys', resolve, { times: 1 }));
  await page.getByRole('link', { name: 'Keys' }).click();
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  await (await request).abort();
  await see(page.getByRole('alert'), 'Hookline did not answer');
  await press(page, 'Try again');
  await page.getByRole('alert').waitFor({ state: 'detached' });
});
