import { timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { MINUTE, SECOND } from '@hookline/core/duration';
import { sign, signingKeyOf } from '@hookline/core/webhooks/signing';

const TOLERANCE_MS = 5 * MINUTE;

/** Why the request is not signed by Standard Webhooks with one of the secrets; `undefined` when it is. */
export function signatureFault(
  headers: IncomingHttpHeaders,
  body: Buffer,
  secrets: readonly string[],
): string | undefined {
  const { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signatures } = headers;
  if (!id || !timestamp || !signatures) return 'it is not signed';
  if (secrets.length === 0) return 'no secret is known; give one with --secret';
  if (!(Math.abs(Date.now() - Number(timestamp) * SECOND) <= TOLERANCE_MS))
    return 'its timestamp is over five minutes off';
  const given = String(signatures)
    .split(' ')
    .map((signature) => Buffer.from(signature));
  const expected = secrets.map((secret) =>
    Buffer.from(sign(signingKeyOf(secret), String(id), String(timestamp), body)),
  );
  const matches = given.some((one) =>
    expected.some((other) => one.length === other.length && timingSafeEqual(one, other)),
  );
  return matches ? undefined : 'the signature does not match the secret';
}
