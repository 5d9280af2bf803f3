import { createHmac, createSecretKey, type KeyObject, randomBytes } from 'node:crypto';
import type { ExtraSignature } from './webhook.ts';

const PREFIX = 'whsec_';

export const generateSecret = (): string => PREFIX + randomBytes(32).toString('base64');

export const signingKeyOf = (secret: string): KeyObject => createSecretKey(secret.slice(PREFIX.length), 'base64');

/**
 * The event's id as `webhook-id` carries it. Standard Webhooks joins the signed parts with dots, so a dot becomes `%2E`;
 * an id that already spells `%2E` is escaped once more, so that two ids never share a header.
 */
export const webhookIdHeader = (eventId: string): string =>
  eventId.replace(/\.|%(?=(?:25)*2E)/g, (found) => (found === '.' ? '%2E' : '%25'));

/** One Standard Webhooks 1.0 signature. */
export const sign = (key: KeyObject, id: string, timestamp: string, body: Buffer): string =>
  `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body).digest('base64')}`;

export function signExtra(signature: ExtraSignature, timestamp: string, body: Buffer): string {
  const hmac = createHmac('sha256', signature.secret);
  return signature.scheme === 'stripe'
    ? `t=${timestamp},v1=${hmac.update(`${timestamp}.`).update(body).digest('hex')}`
    : signature.prefix + hmac.update(body).digest(signature.encoding);
}
