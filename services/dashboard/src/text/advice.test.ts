import { adviceFor } from './advice.ts';

test('a success needs no advice, and every failing status has some', () => {
  expect(adviceFor({ code: null, response: { status: 200 } })).toBeUndefined();
  const statuses = Array.from({ length: 700 }, (_, index) => 300 + index);
  expect(statuses.filter((status) => !adviceFor({ code: 'WEBHOOK_REJECTED', response: { status } }))).toEqual([]);
});

test.each([
  ['the certificate expired on 2026-01-05T00:00:00Z; shop.test must renew it', 'Renew it'],
  ['the certificate chain of expired.test lacks its intermediate certificate', 'Serve the full chain'],
  ['the TLS handshake with shop.test failed: it closed the connection', 'The TLS handshake failed'],
  ['DNS could not resolve certificate.test: no such name', 'did not resolve'],
  ['chain.test:443 refused the connection; is the receiver running, and on that port?', 'Nothing listens'],
  ['shop.test:443 reset the connection without answering', 'ended before an answer'],
  ['shop.test is not allowed: it has no address', 'did not connect'],
  ['something new', 'No connection could be made'],
])('"%s" is advised by its cause, whatever the host is called', (reason, advice) => {
  expect(adviceFor({ code: 'WEBHOOK_UNREACHABLE', reason, response: null })).toContain(advice);
});
