import { execFileSync } from 'node:child_process';
import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';
import { Webhook } from 'standardwebhooks';

const secret = 'an old secret, of any form: é 🔑';
const data = '{"id": 9007199254740993, "total": 10.50, "note": "ሰላም"}';
const shopifyHeaders = ['topic', 'shop-domain', 'api-version', 'webhook-id'].map((name) => [`x-shopify-${name}`, 'x']);
const VENDORS = {
  github: { signature: { scheme: 'hmac-sha256', header: 'X-Hub-Signature-256', prefix: 'sha256=', secret } },
  shopify: {
    signature: { scheme: 'hmac-sha256', header: 'X-Shopify-Hmac-Sha256', encoding: 'base64', secret },
    headers: Object.fromEntries(shopifyHeaders),
  },
  stripe: { signature: { scheme: 'stripe', secret } },
};

const verdicts = (input) =>
  JSON.parse(execFileSync(process.execPath, ['test/delivery/vendor-verifiers.mjs'], { input: JSON.stringify(input) }));

test("each vendor's own library verifies its scheme on the data alone, beside the standard signature", async () => {
  const [hookline, receiver] = await Promise.all([startHookline(), startReceiver()]);
  try {
    const requests = {};
    for (const [vendor, settings] of Object.entries(VENDORS)) {
      const url = receiver.url(`/${vendor}`);
      const created = await hookline.api.post('webhooks', { url, events: [vendor], body: 'data', ...settings });
      await hookline.api.post('events', `{"event":"${vendor}","data": ${data} }`);
      const [{ body, headers }] = await receiver.waitFor(1, `/${vendor}`);
      expect(String(body)).toBe(data);
      new Webhook(created.secret).verify(body, headers);
      requests[vendor] = { body: data, headers };
    }
    expect(verdicts({ secret, requests })).toEqual({ github: true, shopify: true, stripe: true });
    expect(verdicts({ secret: 'another', requests })).toEqual({ github: false, shopify: false, stripe: false });
  } finally {
    await Promise.all([hookline.close(), receiver.close()]);
  }
});
