import { setImmediate as nextTurn } from 'node:timers/promises';
import { DEFAULT_TENANT, type Webhook } from '@hookline/core';
import { type NewWebhook as Imported, Refusal } from '@hookline/registry';
import { MAX_PAGE_SIZE, NDJSON, WebhookLine } from '@hookline/wire';
import type { Context, SomeHandlers } from '../http/call.ts';
import { checked, jsonOf } from '../http/input.ts';
import { forEachLine } from '../http/lines.ts';
import { Problem } from '../http/problem.ts';
import { clearSettings, maskedSettings } from './shown-webhook.ts';
import { vetSettings } from './vet-settings.ts';

const MOST_LINES = 200_000;
const MOST_FAULTS = 20;

/** Moving webhooks between systems, as NDJSON. What an export gives, an import takes. */
export function transferHandlers({ registry, guard, audit }: Context) {
  function importedFrom(line: Buffer): Imported {
    const given = checked(WebhookLine, jsonOf(line));
    const { id, tenant, url } = given;
    const stored = id === undefined ? undefined : registry.webhook(id);
    return { url, ...vetSettings(guard, given, tenant ?? DEFAULT_TENANT, stored), id, tenant };
  }

  /** Reads on past a bad line, so that one answer shows all that must be mended. */
  async function readImport(bytes: Buffer) {
    const webhooks: Imported[] = [];
    const lines: number[] = [];
    const faults: Problem[] = [];
    await forEachLine(bytes, (text, line) => {
      if (faults.length >= MOST_FAULTS) return;
      if (lines.push(line) > MOST_LINES) throw new Problem(413, `an import takes up to ${MOST_LINES} webhooks`);
      try {
        webhooks.push(importedFrom(text));
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        faults.push(error.atLine(line));
      }
    });
    const errors = faults.map(({ message, particulars: { field, line } }) => ({ detail: message, field, line }));
    if (faults[0]) throw new Problem(400, faults[0].message, { ...faults[0].particulars, errors });
    return { webhooks, lines };
  }

  /** A fast client never makes it wait, so it gives the event loop a turn between pages. */
  async function* exported(tenant: string | undefined, show: (webhook: Webhook) => object) {
    let cursor: string | undefined;
    do {
      const page = registry.webhooks.list({ tenant, limit: MAX_PAGE_SIZE, cursor });
      yield page.data.map((webhook) => `${JSON.stringify(show(webhook))}\n`).join('');
      cursor = page.nextCursor ?? undefined;
      await nextTurn();
    } while (cursor);
  }

  return {
    async importWebhooks({ access, query, bytes }) {
      const { webhooks, lines } = await readImport(bytes);
      const { created, updated, unchanged } = await registry.webhooks.import(webhooks, query).catch((error) => {
        if (!(error instanceof Refusal) || error.index === undefined) throw error;
        throw new Problem(error.status, error.message, { field: error.field }).atLine(lines[error.index] ?? 0);
      });
      const counts = { created, updated, unchanged };
      if (!query.dryRun) await audit.record(access.key, { action: 'webhook.import', subject: '', detail: counts });
      return counts;
    },

    async exportWebhooks({ access, query }) {
      const tenant = access.tenantFor(query.tenant);
      if (!query.secrets) return { type: NDJSON, chunks: exported(tenant, maskedSettings) };
      access.checkReadingSecrets();
      await audit.record(access.key, { action: 'webhook.export-secrets', subject: '', tenant });
      const withSecrets = (webhook: Webhook) => ({ ...clearSettings(webhook), secret: webhook.secret });
      return { type: NDJSON, chunks: exported(tenant, withSecrets) };
    },
  } satisfies SomeHandlers;
}
