import { eventually } from '@hookline/testkit/eventually';
import { startReceiver } from '@hookline/testkit/receiver';
import { launchChromium } from '../../test/browser/chromium.ts';
import { filledEventId, filledWebhook, filledWebhooks } from '../rig/history-fill.ts';
import { percentile, printTable, round } from '../rig/report.ts';

const LOADS = 5;
const ROW = 'main tbody tr';
const BODY = '[aria-label="Request body"]';
const PAYLOADS = {
  'many objects': `[${Array.from({ length: 52_000 }, (_, index) => `{"n":${index},"s":"a"}`)}]`,
  'one string': `"${'a'.repeat(1_040_000)}"`,
  'deep nesting': `${'['.repeat(520_000)}${']'.repeat(520_000)}`,
};

/** Times each screen in Chromium, on a Hookline whose history has been filled with that many deliveries. */
export async function timeScreens(hookline, deliveries) {
  const [receiver, browser] = [await startReceiver(), await launchChromium()];
  try {
    const rows = [];
    for (const [screen, path, usableWhen] of await prepareScreens(hookline.api, receiver.url(), deliveries)) {
      const loads = [];
      for (let count = 0; count < LOADS; count++) loads.push(await load(browser, hookline, path, usableWhen));
      const usableMs = loads.map((one) => one.usableMs);
      rows.push({
        screen,
        'median, ms': round(percentile(usableMs, 0.5)),
        [`slowest of ${LOADS}, ms`]: round(Math.max(...usableMs)),
        'longest freeze, ms': round(Math.max(...loads.map((one) => one.longestTaskMs))),
      });
    }
    printTable(`From an empty browser cache to a usable screen, with ${deliveries} deliveries`, rows);
  } finally {
    await Promise.all([browser.close(), receiver.close()]);
  }
}

/** Gives each screen something to show. Returns its name, its path, and the element that means that it is usable. */
async function prepareScreens(api, url, deliveries) {
  const webhooks = Array.from({ length: filledWebhooks(deliveries) }, (_, index) => ({ ...filledWebhook(index), url }));
  const lines = [...webhooks, { id: 'wh_off', tenant: 'off', url, enabled: false }].map((one) => JSON.stringify(one));
  await api.post('webhooks/import', lines.join('\n'), { 'content-type': 'application/x-ndjson' });
  await api.publish(Array.from({ length: 1000 }, () => ({ tenant: 'off', event: 'missed', data: {} })));
  await api.post('keys', { scope: 'read' });
  await api.post('holds', { event: 'held' });

  const [{ id, tenant }] = webhooks;
  const deliveredOf = (eventId) =>
    eventually(async () => (await api.get(`deliveries?eventId=${eventId}&status=delivered`)).data[0]?.id ?? false);
  const payloads = [];
  for (const [shape, data] of Object.entries(PAYLOADS)) {
    const [eventId] = await api.publish([`{"tenant":"${tenant}","event":"large","data":${data}}`]);
    payloads.push([`a 1 MB payload: ${shape}`, `/deliveries?delivery=${await deliveredOf(eventId)}`, BODY]);
  }
  await api.post('replays', { filter: { webhook: id } });

  const eventId = filledEventId(Math.floor(deliveries / 2));
  const [dead] = (await api.get(`deliveries?webhook=${webhooks.at(-1).id}&code=WEBHOOK_EXHAUSTED`)).data;
  return [
    ['Overview', '/', '.chart'],
    ['Overview, 24 hours', '/?last=24h', '.chart'],
    ['Overview, 30 days', '/?last=30d', '.chart'],
    ['Webhooks, with sparklines', '/webhooks', '.sparkline rect'],
    ['Delivery Log', '/deliveries', ROW],
    ['Delivery Log, by status and type', '/deliveries?status=undelivered&event=sms.*', ROW],
    ['Delivery Log, by event id', `/deliveries?eventId=${eventId}`, ROW],
    ['Delivery Log of one webhook', `/webhooks/${id}`, ROW],
    ['one delivery', `/deliveries?delivery=${dead.id}`, BODY],
    ['Events', '/events', ROW],
    ['one event', `/events/show?id=${eventId}`, ROW],
    ['Dead letters', '/dead-letters', ROW],
    ['Replays', '/replays', '.meter'],
    ['Holds', '/holds', ROW],
    ['SQL', '/sql', 'textarea'],
    ['Keys', '/keys', ROW],
    ['Audit trail', '/audit', ROW],
    ...payloads,
  ];
}

/** By the page's own clock: from the start of navigation to the frame after the one that drew the element. */
async function load(browser, hookline, path, usableWhen) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  const page = await context.newPage();
  await page.addInitScript(`
    let longestTaskMs = 0;
    new PerformanceObserver((list) => {
      for (const task of list.getEntries()) longestTaskMs = Math.max(longestTaskMs, task.duration);
    }).observe({ type: 'longtask' });
    window.measured = new Promise((resolve) => {
      const finish = () => setTimeout((usableMs) => resolve({ usableMs, longestTaskMs }), 200, performance.now());
      const look = () => requestAnimationFrame(document.querySelector(${JSON.stringify(usableWhen)}) ? finish : look);
      look();
      setTimeout(resolve, 60_000);
    });
  `);
  await page.goto(`${hookline.url}${path}#key=${hookline.key}`);
  const measured = await page.evaluate('measured');
  if (!measured) throw new Error(`${path} never became usable:\n${await page.innerText('body')}`);
  await context.close();
  return measured;
}
