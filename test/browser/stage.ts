import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';
import axe from 'axe-core';
import { launchChromium } from './chromium.ts';

export const PHONE = { viewport: { width: 375, height: 740 } };

/**
 * One server, receiver and browser for a file's tests. After each test it checks that no page threw, broke the content
 * security policy, reached another origin or put its key in a URL.
 */
export function setUpStage(env = {}) {
  const contexts = [];
  const faults = [];
  let browser;

  const stage = {
    hookline: undefined,
    api: undefined,
    receiver: undefined,

    /** A page in a fresh profile, signed in by a link unless `key` is null. */
    async open(path, { key = stage.hookline.key, ...options } = {}) {
      const context = await browser.newContext({
        baseURL: stage.hookline.url,
        viewport: { width: 1440, height: 900 },
        permissions: ['clipboard-read', 'clipboard-write'],
        reducedMotion: 'reduce',
        ...options,
      });
      contexts.push(context);
      context.setDefaultTimeout(20_000);
      const page = await context.newPage();
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('console', (line) => /Content Security Policy/i.test(line.text()) && faults.push(line.text()));
      page.on('request', (request) => {
        const url = request.url();
        if (new URL(url).origin !== stage.hookline.url || url.includes(stage.hookline.key)) faults.push(url);
      });
      await page.goto(key ? `${path}#key=${key}` : path);
      return page;
    },

    /** A webhook of a tenant of its own, whose path on the receiver is that tenant's name. */
    webhook(tenant, answer = 200, settings = {}) {
      stage.receiver.on(`/${tenant}`, answer);
      return stage.api.post('webhooks', { tenant, url: stage.receiver.url(`/${tenant}`), ...settings });
    },

    /** Publishes events `<tenant>_<number>`, and waits until each one's delivery has this status. */
    async deliver(tenant, status, count = 1, { first = 1, event = 'order.paid' } = {}) {
      const ids = Array.from({ length: count }, (_, index) => `${tenant}_${first + index}`);
      await stage.api.publish(ids.map((id) => ({ id, tenant, event, data: { id } })));
      return stage.settled(tenant, status, ids);
    },

    settled: (tenant, status, eventIds) =>
      eventually(
        async () => {
          const rows = await stage.api.all(`deliveries?tenant=${tenant}&status=${status}`);
          const found = rows.filter(({ eventId }) => eventIds.includes(eventId));
          return found.length === eventIds.length && found;
        },
        { intervalMs: 100 },
      ),
  };

  beforeAll(async () => {
    stage.receiver = await startReceiver();
    browser = await launchChromium();
    stage.hookline = await startHookline({ env: { HOOKLINE_RETRY_SCHEDULE: '1s', ...env } });
    stage.api = stage.hookline.api;
  });
  afterEach(async () => {
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), stage.hookline?.close(), stage.receiver?.close()]));
  return stage;
}

/** Waits until the text is on view within a page or a part of one. */
export const see = (within, text) => within.getByText(text).filter({ visible: true }).first().waitFor();

export const press = (within, name) => within.getByRole('button', { name, exact: typeof name === 'string' }).click();

export const rowsOf = (page) => page.locator('main tbody tr');

export const rowCount = (page, count) => eventually(async () => expect(await rowsOf(page).count()).toBe(count));

export const clipboardOf = (page) => page.evaluate(() => navigator.clipboard.readText());

/** What axe rates serious or critical, one line for each element. */
export async function seriousViolations(page) {
  if (!(await page.evaluate('Boolean(window.axe)'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
