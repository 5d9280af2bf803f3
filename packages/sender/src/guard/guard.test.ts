import fc from 'fast-check';
import { createGuard, parseAllowNetworks } from './index.ts';

const guardOf = (networks = '', allowHttp = false) =>
  createGuard({ allowNetworks: parseAllowNetworks(networks), allowHttp });

test.each(
  `127.0.0.1 127.1 2130706433 0x7f000001 0177.0.0.1 0x7f.1 127.0.0.1. ①②⑦.0.0.1 %31%32%37.0.0.1 0 0.0.0.0 10.0.0.1
  172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 168.63.129.16 100.64.0.1 100.100.100.200 192.0.0.192 192.0.2.1
  198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 [::] [::1] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1] [::ffff:a00:1]
  [::127.0.0.1] [::ffff:0:10.0.0.1] [64:ff9b::10.0.0.1] [64:ff9b:1::1] [2002:7f00:1::] [2001::1] [2001:db8::1]
  [fc00::1] [fd00:ec2::254] [fe80::1] [fec0::1] [ff02::1] user:pass@10.0.0.1:8443`.split(/\s+/),
)('https://%s/ is refused when it is saved', (host) => {
  expect(guardOf().urlRefusal(`https://${host}/`, 'acme')).toContain('HOOKLINE_ALLOW_NETWORKS');
});

test.each(['8.8.8.8', '172.32.0.1', '[2606:4700::1111]', '[64:ff9b::8.8.8.8]', 'my_app.test', 'bücher.test'])(
  'https://%s/ may be saved',
  (host) => expect(guardOf().urlRefusal(`https://${host}/`, 'acme')).toBeUndefined(),
);

test('an IPv4 address gets the same verdict in every spelling', () => {
  const guard = guardOf('10.1.0.0/16');
  const allowed = (host) => guard.urlRefusal(`https://${host}/`, 'acme') === undefined;
  fc.assert(
    fc.property(
      fc.oneof(
        fc.ipV4(),
        fc.nat(255).map((n) => `10.${n % 3}.0.${n}`),
      ),
      (address) => {
        const number = address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);
        const others = [number, `0x${number.toString(16)}`, `[::ffff:${address}]`, `[64:ff9b::${address}]`];
        for (const other of others) expect(allowed(other)).toBe(allowed(address));
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('plain http reaches only the allowed networks, unless it is switched on', () => {
  expect(guardOf('10.0.0.0/8').addressRefusal('10.0.0.1', 'acme', false)).toBeUndefined();
  expect(guardOf('10.0.0.0/8').addressRefusal('8.8.8.8', 'acme', false)).toContain('HOOKLINE_ALLOW_HTTP');
  expect(guardOf('', true).addressRefusal('8.8.8.8', 'acme', false)).toBeUndefined();
  expect(guardOf('', true).addressRefusal('10.0.0.1', 'acme', false)).toContain('private');
  expect(guardOf().urlRefusal('http://shop.test/', 'acme')).toContain('HOOKLINE_ALLOW_HTTP');
  expect(guardOf('10.0.0.0/8').urlRefusal('http://shop.test/', 'acme')).toBeUndefined();
  expect(guardOf().urlRefusal('ftp://shop.test/', 'acme')).toBe('must be an http or https URL');
});

test("a tenant's network is open to that tenant alone", () => {
  const guard = guardOf(' 127.0.0.1 ,\r\nAcme Ltd = 10.1.0.0/16,,');
  expect(guard.addressRefusal('10.1.2.3', 'Acme Ltd', true)).toBeUndefined();
  expect(guard.addressRefusal('10.1.2.3', 'other', true)).toBeDefined();
  expect(guard.addressRefusal('10.2.0.1', 'Acme Ltd', true)).toBeDefined();
  expect(guard.addressRefusal('127.0.0.1', 'Acme Ltd', true)).toBeUndefined();
  expect(guard.addressRefusal('127.0.0.2', 'other', true)).toBeDefined();
});

test.each(['10.0.0.0/33', '10/8', 'localhost', 'acme=', '=10.0.0.0/8', '::/129', '10.0.0.0/8 ::1'])(
  'the setting "%s" is refused by name',
  (text) => expect(() => parseAllowNetworks(text)).toThrow(`HOOKLINE_ALLOW_NETWORKS: "${text}"`),
);
