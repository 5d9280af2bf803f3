import { MASK, splitCredentials, type Webhook } from '@hookline/core';
import type { WebhookChange } from '@hookline/registry';
import type { WebhookPatch } from '@hookline/wire';
import type { z } from 'zod';
import type { ApiDeps } from '../deps.ts';
import { badField, Problem } from '../http/problem.ts';

const MOST_HEADERS = 100;
const MOST_HEADER_BYTES = 16 * 1024;
const NOTHING_STORED = `is masked (${MASK}), and there is no stored value to keep; give the real one`;

/**
 * The change that a request stands for, with what was sent back masked filled in from the stored webhook. Refuses what
 * no schema of a single field can: a URL that the guard forbids, and headers that would overwrite each other.
 */
export function vetSettings(
  guard: ApiDeps['guard'],
  given: z.output<typeof WebhookPatch>,
  tenant: string,
  stored?: Webhook,
): WebhookChange {
  const { id, tenant: _, failingSince, failingReason, createdAt, updatedAt, ...change } = given;
  if (change.url !== undefined) {
    change.url = unmaskedUrl(change.url, stored);
    const refusal = change.url === stored?.url ? undefined : guard.urlRefusal(change.url, tenant);
    if (refusal) throw new Problem(400, `"url" is refused: ${refusal}`, { field: 'url' });
  }
  change.headers &&= unmaskedHeaders(change.headers, stored);
  if (change.signature?.secret === MASK) {
    if (!stored?.signature) throw badField('signature.secret', NOTHING_STORED);
    change.signature = { ...change.signature, secret: stored.signature.secret };
  }
  checkHeaders({ ...stored, ...change });
  return change;
}

function unmaskedUrl(text: string, stored: Webhook | undefined): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.username !== MASK || url.password !== MASK) return text;
  const old = stored && new URL(stored.url);
  if (!old?.username && !old?.password) throw badField('url', NOTHING_STORED);
  url.username = old.username;
  url.password = old.password;
  return url.href === old.href && stored ? stored.url : url.href;
}

function unmaskedHeaders(headers: Record<string, string>, stored: Webhook | undefined): Record<string, string> {
  const old = new Map(Object.entries(stored?.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]));
  return Object.fromEntries(
    Object.entries(headers).map(([name, given]) => {
      const value = given === MASK ? old.get(name.toLowerCase()) : given;
      if (value === undefined) throw badField(`headers.${name}`, NOTHING_STORED);
      return [name, value];
    }),
  );
}

function checkHeaders({ url, headers = {}, signature }: WebhookChange): void {
  const entries = Object.entries(headers);
  if (entries.length > MOST_HEADERS || entries.flat().join('').length > MOST_HEADER_BYTES) {
    throw badField('headers', `must be at most ${MOST_HEADERS} entries and ${MOST_HEADER_BYTES} bytes`);
  }
  const setBy = new Map<string, string>();
  if (url && splitCredentials(url).authorization) setBy.set('authorization', 'the credentials in "url"');
  const claim = (name: string, field: string) => {
    const other = setBy.get(name.toLowerCase());
    if (other) throw badField(field, `sets the same header as ${other}`);
    setBy.set(name.toLowerCase(), `"${field}"`);
  };
  if (signature) claim(signature.header, 'signature.header');
  for (const [name] of entries) claim(name, `headers.${name}`);
}
