import { type Certificate, makeCertificate } from '@hookline/testkit/certificates';
import { sendingKit } from '@hookline/testkit/sending';

const { sender, receiver, rawServer } = sendingKit();
const hosts = ['shop.test', '127.0.0.1'];
let root: Certificate;
let intermediate: Certificate;
beforeAll(async () => {
  root = await makeCertificate({ name: 'Root' });
  intermediate = await makeCertificate({ name: 'Middle', issuer: root });
});

async function serve({ chain = [intermediate], maxVersion, ...more } = {}) {
  const { key, cert } = await makeCertificate({ name: 'Shop', hosts, issuer: intermediate, ...more });
  const tls = { key, cert: cert + chain.map((link) => link.cert).join(''), maxVersion };
  return receiver({ headers: { connection: 'close' } }, { tls });
}

test.each(['TLSv1.2', 'TLSv1.3'])('an extra authority is trusted, and a %s session is resumed', async (maxVersion) => {
  const server = await serve({ maxVersion });
  const handshakes = [];
  server.server.on('secureConnection', (socket) => handshakes.push(socket.isSessionReused() || socket.servername));
  const { post } = sender({ extraCa: `\ufeff# ours\r\n${root.cert.replaceAll('\n', '\r\n')}` });
  const url = `https://shop.test:${server.port}/`;
  for (const one of [url, url, server.url()]) expect(await post(one)).toMatchObject({ response: { status: 200 } });
  expect(handshakes).toEqual(['shop.test', true, false]);
});

test.each([
  ['expired on 2020-02-03T00:00:00Z', { notBefore: new Date('2020-01-01'), notAfter: new Date('2020-02-03') }],
  ['not valid until 2099-01-01', { notBefore: new Date('2099-01-01'), notAfter: new Date('2099-02-01') }],
  ['lacks its intermediate certificate ("Middle")', { chain: [] }],
  ['not for shop.test but for DNS:other.test', { hosts: ['other.test'] }],
  ['self-signed', { issuer: undefined, chain: [] }],
])('a bad certificate gets no request, however often it is tried: %s', async (words, options) => {
  const server = await serve({ ...options, maxVersion: 'TLSv1.2' });
  const { post } = sender({ extraCa: root.cert });
  for (let count = 0; count < 2; count++) {
    const answer = await post(`https://shop.test:${server.port}/`);
    expect(answer).toEqual({ kind: 'unreachable', reason: expect.stringContaining(words) });
  }
  expect(server.requests).toEqual([]);
});

test('a private authority is not trusted by default', async () => {
  expect((await sender().post((await serve()).url())).reason).toContain('no trusted authority');
});

test('https to a plain port says so', async () => {
  const { port } = await receiver();
  expect((await sender().post(`https://shop.test:${port}/`)).reason).toContain('does not speak TLS');
});

test('the deadline covers a handshake that stalls', async () => {
  const { port } = await rawServer(() => {});
  expect(await sender({ timeoutMs: 1000 }).post(`https://shop.test:${port}/`)).toEqual({
    kind: 'timeout',
    reason: 'timed out after 1s in the TLS handshake with shop.test',
  });
});

test('extra authorities that are no certificates stop the start', () => {
  expect(() => sender({ extraCa: root.key })).toThrow('HOOKLINE_EXTRA_CA');
});
