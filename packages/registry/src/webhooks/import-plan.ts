import { DEFAULT_TENANT, newId, type Webhook } from '@hookline/core';
import { Refusal } from '../refusal.ts';
import type { Entry } from '../store/entry.ts';
import { changeEntries, claimEntry } from './entries.ts';
import type { NewWebhook } from './port.ts';
import { isCustomer, type WebhookTable } from './table.ts';

export interface Step {
  id: string;
  outcome: 'created' | 'updated' | 'unchanged';
  entries: Entry[];
}

/** Says nothing of whose the id is. */
export const idTaken = (id: string, index?: number) =>
  new Refusal('ID_TAKEN', `the id ${id} is taken, or once was: an id is never used again`, 'id', index);

export function planCreation(table: WebhookTable, input: NewWebhook, now: number, line?: ImportLine): Step {
  if (input.tenant === undefined && (line?.tenantsNamed ?? table.hasCustomers())) {
    const message = `other webhooks name their tenant, so this one must; "${DEFAULT_TENANT}" gets the events that name none`;
    throw new Refusal('TENANT_REQUIRED', message, 'tenant', line?.index);
  }
  const id = input.id ?? newId('wh', now);
  if (table.byId.has(id) || table.deletions.has(id)) throw idTaken(id, line?.index);
  return { id, outcome: 'created', entries: [claimEntry(id, input, now)] };
}

interface ImportLine {
  index: number;
  tenantsNamed: boolean;
}

const addressOf = ({ tenant = DEFAULT_TENANT, url }: NewWebhook) => JSON.stringify([tenant, url]);

/** One step for each webhook, or the refusal of the first that is at fault. */
export function planImport(table: WebhookTable, inputs: readonly NewWebhook[], now: number): Step[] {
  const tenantsNamed = table.hasCustomers() || inputs.some(({ tenant }) => tenant !== undefined && isCustomer(tenant));
  const unnamed = candidatesByAddress(table, inputs);
  const seen = new Set<string>();
  return inputs.map((input, index) => {
    if (input.id !== undefined && seen.has(input.id)) {
      throw new Refusal('INVALID', `the id ${input.id} appears twice`, 'id', index);
    }
    if (input.id !== undefined) seen.add(input.id);
    const existing = input.id === undefined ? unnamed.get(addressOf(input))?.shift() : table.byId.get(input.id);
    if (existing && input.tenant !== undefined && existing.tenant !== input.tenant) {
      const message = `the id ${existing.id} is taken by a webhook of the tenant "${existing.tenant}", and a tenant never changes`;
      throw new Refusal('ID_TAKEN', message, 'id', index);
    }
    if (existing?.tenant !== (input.tenant ?? DEFAULT_TENANT)) {
      return planCreation(table, input, now, { index, tenantsNamed });
    }
    const entries = changeEntries(existing, input, now);
    return { id: existing.id, outcome: entries.length > 0 ? 'updated' : 'unchanged', entries };
  });
}

/** The webhooks that lines without an id may stand for, oldest first: the nth such line is the nth such webhook. */
function candidatesByAddress(table: WebhookTable, inputs: readonly NewWebhook[]): Map<string, Webhook[]> {
  const named = new Set(inputs.map(({ id }) => id));
  const candidates = new Map(inputs.filter(({ id }) => !id).map((input) => [addressOf(input), [] as Webhook[]]));
  if (candidates.size === 0) return candidates;
  for (const webhook of table.byId.values()) {
    if (!named.has(webhook.id)) candidates.get(addressOf(webhook))?.push(webhook);
  }
  return candidates;
}
