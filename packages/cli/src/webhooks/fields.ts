import type { Webhook, WebhookPatch } from '@hookline/wire';
import { Failure } from '../program/failure.ts';

export interface FieldOptions {
  url?: string;
  events?: string[];
  description?: string;
  header?: string[];
  secret?: string;
  maxConcurrency?: number;
  rateLimit?: number | null;
  body?: 'event' | 'data';
  activeFrom?: string | null;
  signature?: string;
  signatureSecret?: string;
  signatureHeader?: string;
  signatureEncoding?: string;
  signaturePrefix?: string;
}

const SIGNATURES: Record<string, object> = {
  github: { scheme: 'hmac-sha256', header: 'X-Hub-Signature-256', encoding: 'hex', prefix: 'sha256=' },
  shopify: { scheme: 'hmac-sha256', header: 'X-Shopify-Hmac-Sha256', encoding: 'base64' },
  stripe: { scheme: 'stripe' },
  'hmac-sha256': { scheme: 'hmac-sha256' },
};

/** The fields that the flags set. Headers and the signature build on the stored ones, which the API unmasks. */
export function fieldsOf(options: FieldOptions, stored?: Webhook): WebhookPatch {
  const { url, description, secret, maxConcurrency, rateLimit, body, activeFrom } = options;
  return {
    url,
    description,
    secret,
    maxConcurrency,
    rateLimit,
    body,
    activeFrom,
    events: options.events?.flatMap((list) => list.split(',').map((pattern) => pattern.trim())).filter(Boolean),
    headers: options.header && headersOf(options.header, stored?.headers ?? {}),
    signature: signatureOf(options, stored?.signature),
  };
}

function headersOf(lines: readonly string[], stored: Record<string, string>): Record<string, string> {
  const headers = new Map(Object.entries(stored).map((entry) => [entry[0].toLowerCase(), entry]));
  for (const line of lines) {
    const [, name, value] = /^\s*([^:=\s]+)\s*[:=]\s*(.*)$/s.exec(line) ?? [];
    if (!name) throw new Failure('--header must be "Name: value"');
    if (value) headers.set(name.toLowerCase(), [name, value]);
    else headers.delete(name.toLowerCase());
  }
  return Object.fromEntries(headers.values());
}

function signatureOf(options: FieldOptions, stored: Webhook['signature'] | undefined): WebhookPatch['signature'] {
  const {
    signatureSecret: secret,
    signatureHeader: header,
    signatureEncoding: encoding,
    signaturePrefix: prefix,
  } = options;
  const given = Object.entries({ secret, header, encoding, prefix }).filter(([, value]) => value !== undefined);
  const name = options.signature?.toLowerCase();
  if (name === 'none') return null;
  if (name === undefined && given.length === 0) return undefined;
  const base = name === undefined ? stored : Object.hasOwn(SIGNATURES, name) && SIGNATURES[name];
  if (!base) throw new Failure(`--signature must be one of ${Object.keys(SIGNATURES).join(', ')}, or none`);
  if (secret === undefined && !stored)
    throw new Failure("--signature needs --signature-secret, the receiver's existing one");
  return { secret: stored?.secret, ...base, ...Object.fromEntries(given) } as WebhookPatch['signature'];
}
