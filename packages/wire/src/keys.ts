import { z } from 'zod';
import { Description, Name, paging } from './fields.ts';
import { Instant, inOrder, Time, window } from './time.ts';

export const KEY_SCOPES = ['admin', 'publish', 'read', 'tenant'] as const;
export const KeyScope = z.enum(KEY_SCOPES);
export type KeyScope = z.infer<typeof KeyScope>;

export const NewKey = z
  .strictObject({
    scope: KeyScope,
    tenant: Name.nullish().describe('Required for the scope `tenant`, and optional for `publish`.'),
    description: Description.default(''),
    expiresAt: Instant.nullish(),
  })
  .refine(({ scope, tenant }) => scope !== 'tenant' || tenant, {
    path: ['tenant'],
    message: 'is required for the scope "tenant"',
  })
  .refine(({ scope, tenant }) => !tenant || scope === 'tenant' || scope === 'publish', {
    path: ['tenant'],
    message: 'goes only with the scopes "tenant" and "publish"; the others cover every tenant',
  });
export type NewKey = z.input<typeof NewKey>;

export const Key = z
  .object({
    id: z.string(),
    scope: KeyScope,
    tenant: z.string().nullable(),
    description: z.string(),
    createdAt: Time,
    expiresAt: Time.nullable(),
  })
  .meta({ id: 'Key' });
export type Key = z.infer<typeof Key>;

export const CreatedKey = Key.extend({ key: z.string().describe('Shown this once, and stored only as a hash.') });
export type CreatedKey = z.infer<typeof CreatedKey>;

export const Me = z.object({
  keyId: z.string(),
  scope: KeyScope,
  tenant: z.string().nullable(),
  expiresAt: Time.nullable(),
  maxEventBytes: z.number().describe('The largest event that this server takes.'),
});
export type Me = z.infer<typeof Me>;

export const newLink = (longestSeconds: number) =>
  z.strictObject({ expiresInSeconds: z.int().min(1).max(longestSeconds).default(3600) });

export const Link = z
  .object({
    url: z.string().describe('Carries its key in the fragment, `/#key=…`, which a browser sends to no server.'),
    keyId: z.string().describe('Deleting this key ends the link.'),
    expiresAt: Time,
  })
  .meta({ id: 'Link' });
export type Link = z.infer<typeof Link>;

export const AuditQuery = z
  .strictObject({
    tenant: Name.optional(),
    action: Name.optional().describe('Such as `webhook.create`.'),
    keyId: Name.optional(),
    subject: Name.optional().describe('The id of what was made or changed.'),
    ...window,
    ...paging,
  })
  .check(inOrder);

export const AuditEntry = z
  .object({
    id: z.string(),
    at: Time,
    keyId: z.string(),
    action: z.string(),
    subject: z.string(),
    tenant: z.string().nullable(),
    detail: z.record(z.string(), z.unknown()),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.infer<typeof AuditEntry>;
