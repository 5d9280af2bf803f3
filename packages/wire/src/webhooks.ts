import { MASK, RESERVED_HEADER } from '@hookline/core';
import { z } from 'zod';
import { checkedText, Description, Name, Pattern, paging, QueryFlag } from './fields.ts';
import { Instant, Time } from './time.ts';

const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}(?:==)?|[A-Za-z0-9+/]{3}=?)?$/;

const Secret = checkedText((text) => {
  const bytes = Buffer.byteLength(text.slice(6), 'base64');
  const sound = text.startsWith('whsec_') && bytes >= 16 && bytes <= 256 && BASE64.test(text.slice(6));
  return sound ? undefined : 'must be "whsec_" and then 16 to 256 bytes in base64; leave it out to have one made';
}).describe('`whsec_` and 16 to 256 bytes in base64. Made when left out.');

const HeaderName = checkedText((name) => {
  if (!/^[\w!#$%&'*+.^`|~-]{1,255}$/.test(name)) return 'is not a valid header name';
  return RESERVED_HEADER.test(name) ? 'is a header that Hookline sets itself' : undefined;
});

const HeaderText = z.string().regex(/^[\t\x20-\x7e]*$/, 'must be printable ASCII; percent-encode other text');

const Headers = z
  .record(HeaderName, HeaderText.trim().max(8192))
  .describe(`Sent with every attempt. A value of \`${MASK}\` keeps the stored one.`);

const ForeignSecret = z.string().min(1).max(1024);

const SignatureInput = z.discriminatedUnion('scheme', [
  z.strictObject({
    scheme: z.literal('hmac-sha256'),
    header: HeaderName,
    encoding: z.enum(['hex', 'base64']).default('hex'),
    prefix: HeaderText.max(64).default(''),
    secret: ForeignSecret,
  }),
  z.strictObject({
    scheme: z.literal('stripe'),
    header: HeaderName.default('Stripe-Signature'),
    secret: ForeignSecret,
  }),
]);

export const RateLimit = z.number().min(0.001).max(1_000_000);

const settings = {
  url: z
    .string()
    .trim()
    .min(1)
    .max(4096)
    .refine((url) => !/\p{Cc}/u.test(url), 'must not hold control characters')
    .describe('Credentials in it are sent as Basic authentication.'),
  events: z.array(Pattern).min(1).max(1000).describe('`*` (the default), exact types, or prefixes such as `sms.*`.'),
  description: Description,
  enabled: z.boolean().describe('True by default.'),
  headers: Headers,
  maxConcurrency: z.int().min(1).max(10_000).describe('Requests open at once; 64 by default.'),
  rateLimit: RateLimit.nullable().describe('Attempts a second; none by default.'),
  signature: SignatureInput.nullable().describe(
    'One that the receiver already checks, sent beside the standard one: `hmac-sha256` of the body in `hex` or `base64`, as GitHub and Shopify sign, or `stripe`.',
  ),
  body: z.enum(['event', 'data']).describe("`data` sends the event's `data` without the envelope."),
  activeFrom: Instant.nullable().describe('Events published earlier do not match.'),
};

/** Passed over in a request, so that a webhook can be sent back as it was read. */
const shown = z.string().nullable().meta({ readOnly: true });
const readOnly = { failingSince: shown, failingReason: shown, createdAt: shown, updatedAt: shown };
const fixed = Name.describe('Never changes, so it may only be repeated.');

export const WebhookPatch = z
  .strictObject({ id: fixed, tenant: fixed, ...settings, secret: Secret, ...readOnly })
  .partial();
export type WebhookPatch = z.input<typeof WebhookPatch>;

export const NewWebhook = WebhookPatch.extend({
  url: settings.url,
  id: z
    .string()
    .regex(/^wh_[\w-]{1,100}$/, 'must be "wh_" and then up to 100 letters, digits, "_" or "-"')
    .optional()
    .describe('`wh_` and up to 100 letters, digits, `_` or `-`. Made when left out, and never used twice.'),
  tenant: Name.optional().describe('`default` when left out. Once any webhook names a tenant, each new one must.'),
});
export type NewWebhook = z.input<typeof NewWebhook>;

/** A line of an import or an export. Secrets that an export left out are masked, and an import keeps the stored ones. */
export const WebhookLine = NewWebhook.describe(
  'A line without an `id` stands for the webhook with its tenant and URL.',
);
export type WebhookLine = z.input<typeof WebhookLine>;

export const Webhook = z
  .object({
    id: z.string(),
    tenant: z.string(),
    url: z.string().describe('With its credentials masked.'),
    events: z.array(z.string()),
    description: z.string(),
    enabled: z.boolean(),
    headers: z.record(z.string(), z.string()).describe('With their values masked.'),
    maxConcurrency: z.number(),
    rateLimit: z.number().nullable(),
    signature: z
      .object({
        scheme: z.enum(['hmac-sha256', 'stripe']),
        header: z.string(),
        encoding: z.enum(['hex', 'base64']).optional(),
        prefix: z.string().optional(),
        secret: z.string().describe('Masked.'),
      })
      .nullable(),
    body: z.enum(['event', 'data']),
    activeFrom: Time.nullable(),
    failingSince: Time.nullable().describe('Set once every attempt has failed for `HOOKLINE_ALERT_AFTER`.'),
    failingReason: z.string().nullable(),
    createdAt: Time,
    updatedAt: Time,
  })
  .meta({ id: 'Webhook' });
export type Webhook = z.infer<typeof Webhook>;

export const CreatedWebhook = Webhook.extend({ secret: z.string() });
export type CreatedWebhook = z.infer<typeof CreatedWebhook>;

export const WebhookQuery = z.strictObject({
  tenant: Name.optional(),
  q: z.string().max(1000).optional().describe('Text in the id, tenant, URL or description, in any letter case.'),
  enabled: QueryFlag.optional(),
  failing: QueryFlag.optional(),
  ...paging,
});

export const WebhookSecret = z.object({
  secret: z.string(),
  overlapUntil: Time.nullable().describe('Until then an earlier secret signs as well.'),
});
export type WebhookSecret = z.infer<typeof WebhookSecret>;

export const Rotation = z.strictObject({
  overlapSeconds: z
    .number()
    .min(0)
    .max(30 * 86_400)
    .default(86_400)
    .describe('For how long the old secret signs as well.'),
  secret: Secret.optional(),
});

export const TestSend = z.strictObject({
  event: Name.default('hookline.test'),
  data: z.unknown().optional().describe('Any JSON value; sent byte for byte.'),
});

export const ExportQuery = z.strictObject({
  tenant: Name.optional(),
  secrets: QueryFlag.default(false).describe('Include secrets, header values and URL credentials.'),
});

export const ImportQuery = z.strictObject({ dryRun: QueryFlag.default(false) });

export const ImportResult = z.object({ created: z.number(), updated: z.number(), unchanged: z.number() });
export type ImportResult = z.infer<typeof ImportResult>;
