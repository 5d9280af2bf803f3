import { eventually } from '@hookline/testkit/eventually';
import { PHONE, press, see, seriousViolations, setUpStage } from './stage.ts';

const stage = setUpStage({ HOOKLINE_RETRY_SCHEDULE: '1s,1h', HOOKLINE_ALERT_AFTER: '1s' });
let screens;

beforeAll(async () => {
  const long = 'a.very.long.type.'.repeat(10);
  const failing = await stage.webhook('down', { status: 500, body: '{"error":"no database","retry":true,"n":1}' });
  await Promise.all([stage.webhook('up', 200, { description: long }), stage.webhook('off', 200, { enabled: false })]);
  const [[retrying], [delivered]] = await Promise.all([
    stage.deliver('down', 'retrying', 2),
    stage.deliver('up', 'delivered', 2, { event: long }),
    stage.deliver('off', 'undelivered'),
  ]);
  await stage.api.post(`deliveries/${delivered.id}/replay`);
  await stage.api.post('holds', { event: 'payment.*' });
  await stage.api.post('keys', { scope: 'read', description: 'Analysts' });
  await eventually(async () => (await stage.api.get('status')).failingCount === 1);

  /** Each path, the text that says it has loaded, and a button that shows more. */
  screens = [
    ['/', 'Send a test…'],
    ['/webhooks', 'Healthy', 'New webhook'],
    [`/webhooks/${failing.id}`, 'down_1', 'Replay missed…'],
    [`/webhooks/${failing.id}/settings`, 'Signing secret'],
    [`/deliveries?delivery=${retrying.id}`, 'Next attempt'],
    ['/events', 'up_1'],
    ['/events/show?id=up_1', 'Deliveries'],
    ['/dead-letters', 'off_1'],
    ['/replays', 'One delivery'],
    ['/holds', 'Lift…', 'Cancel deliveries…'],
    ['/sql', 'Worked queries', 'Run'],
    ['/keys', 'Analysts'],
    ['/audit', 'hold.create'],
  ];
});

const loaded = (page) => page.locator('[aria-busy]').first().waitFor({ state: 'detached' });

test.each([
  ['light', { colorScheme: 'light' }],
  ['dark', { colorScheme: 'dark' }],
  ['phone', PHONE],
])(
  'axe finds nothing serious on any screen, and none is wider than the window: %s',
  async (_, options) => {
    const page = await stage.open('/', { key: null, ...options });
    await see(page, 'Sign in to Hookline');
    const found = await seriousViolations(page);
    await page.goto(`/#key=${stage.hookline.key}`);
    await see(page, 'Success rate');

    for (const [path, text, button] of screens) {
      await page.goto(path);
      await see(page, text);
      await loaded(page);
      const overflow = await page.evaluate('document.documentElement.scrollWidth - innerWidth');
      if (overflow > 0) found.push(`${path} is ${overflow} px too wide`);
      found.push(...(await seriousViolations(page)));
      if (!button) continue;
      await press(page, button);
      await loaded(page);
      found.push(...(await seriousViolations(page)));
    }
    expect(found).toEqual([]);
  },
  180_000,
);

test('on a phone the menu folds away, and a chosen theme is kept', async () => {
  const page = await stage.open('/', { ...PHONE, colorScheme: 'light' });
  await press(page, 'Menu');
  await press(page, 'Dark theme');
  await page.getByRole('link', { name: 'Webhooks', exact: true }).click();
  await page.getByRole('navigation', { name: 'Main' }).waitFor({ state: 'hidden' });
  await page.reload();
  await see(page, 'Healthy');
  expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(12, 14, 19)');
});
