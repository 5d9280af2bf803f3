import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { makeCertificate } from '@hookline/testkit/certificates';
import { startHookline } from '@hookline/testkit/hookline';
import { startNameServer } from '@hookline/testkit/name-server';
import { sendingKit } from '@hookline/testkit/sending';

const { keep, proxy, receiver } = sendingKit();

test("the program delivers through its proxy, name servers and extra authority, within a tenant's allowance", async () => {
  const { key, cert } = await makeCertificate({ name: 'Shop', hosts: ['shop.test'] });
  const folder = mkdtempSync(join(tmpdir(), 'hookline-egress-'));
  keep({ close: () => rmSync(folder, { recursive: true }) });
  writeFileSync(join(folder, 'ca.pem'), cert);
  const [shop, egress] = await Promise.all([receiver(200, { tls: { key, cert } }), proxy()]);
  const env = {
    HOOKLINE_PROXY_URL: egress.url,
    HOOKLINE_EXTRA_CA: join(folder, 'ca.pem'),
    HOOKLINE_DNS_SERVERS: keep(await startNameServer(() => ['127.0.0.1'])).address,
    HOOKLINE_ALLOW_NETWORKS: 'acme=127.0.0.0/8',
  };
  const { api } = keep(await startHookline({ env }));
  const url = `https://shop.test:${shop.port}/`;

  await api.post('webhooks', { url, tenant: 'acme' });
  await api.publish([{ event: 'order.created', tenant: 'acme', data: {} }]);
  await shop.waitFor(1);

  const other = await api.post('webhooks', { url, tenant: 'other' });
  expect(await api.post(`webhooks/${other.id}/test`, {})).toMatchObject({
    code: 'WEBHOOK_UNREACHABLE',
    reason: expect.stringContaining('HOOKLINE_ALLOW_NETWORKS'),
  });
  expect(egress.tunnels.map(({ to }) => to)).toEqual([`127.0.0.1:${shop.port}`]);
  expect(shop.requests).toHaveLength(1);
});
