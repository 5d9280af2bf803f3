import { generateSecret, maskUrl, type Webhook } from '@hookline/core';
import { pageOf } from '../paging.ts';
import { found, Refusal } from '../refusal.ts';
import { removal } from '../store/entry.ts';
import type { Store } from '../store/store.ts';
import { changeEntries, rotationEntry } from './entries.ts';
import { idTaken, planCreation, planImport, type Step } from './import-plan.ts';
import { compose, DELETION, type Deletion, type Part } from './parts.ts';
import type { WebhookQuery, Webhooks } from './port.ts';
import type { WebhookTable } from './table.ts';

/** Each adds a signature to every request. */
const MAX_RETIRING_SECRETS = 10;

export function webhooksOf(store: Store, table: WebhookTable): Webhooks {
  const get = (id: string) => found(table.byId.get(id), 'webhook', id);

  /** Only reading back shows whether another process claimed an id first. */
  async function carryOut(steps: readonly Step[]): Promise<void> {
    await store.write(steps.flatMap(({ entries }) => entries));
    const lost = steps.filter(
      ({ id, outcome, entries }) => outcome === 'created' && table.claim(id) !== entries[0]?.part,
    );
    if (!lost[0]) return;
    await store.write(lost.flatMap(({ entries }) => entries.map(removal)));
    throw idTaken(lost[0].id, steps.indexOf(lost[0]));
  }

  function matcher({ tenant, enabled, failing, q }: WebhookQuery) {
    const text = q?.trim().toLowerCase();
    const holds = (field: string) => field.toLowerCase().includes(text ?? '');
    return (webhook: Webhook) =>
      (tenant === undefined || webhook.tenant === tenant) &&
      (enabled === undefined || webhook.enabled === enabled) &&
      (failing === undefined || failing === Boolean(table.health.get(webhook.id)?.failingSince)) &&
      (!text ||
        [webhook.id, webhook.tenant, webhook.description].some(holds) ||
        (holds(webhook.url) && holds(maskUrl(webhook.url))));
  }

  return {
    list: (query = {}) => pageOf(table.newestFirst(), query, matcher(query)),
    count: (tenant) => table.count(tenant),
    tenantOf: (id) => (table.byId.get(id) ?? table.deletions.get(id))?.tenant,

    failing: () =>
      [...table.health]
        .flatMap(([id, health]) => {
          const webhook = table.byId.get(id);
          return webhook && health.failingSince ? [{ webhook, health }] : [];
        })
        .sort((a, b) => Number(a.health.failingSince) - Number(b.health.failingSince)),

    async create(input) {
      await store.refresh();
      const step = planCreation(table, input, store.now());
      await carryOut([step]);
      return get(step.id);
    },

    async import(inputs, { dryRun = false } = {}) {
      await store.refresh();
      const steps = planImport(table, inputs, store.now());
      if (!dryRun) await carryOut(steps);
      const count = (outcome: Step['outcome']) => steps.filter((step) => step.outcome === outcome).length;
      return {
        webhooks: steps.map(({ id, entries }) => (dryRun && compose(id, entries as Part[], store.now())) || get(id)),
        created: count('created'),
        updated: count('updated'),
        unchanged: count('unchanged'),
      };
    },

    async change(id, change) {
      await store.refresh();
      await store.write(changeEntries(get(id), change, store.now()));
      return get(id);
    },

    async rotate(id, { overlapMs, secret = generateSecret() }) {
      await store.refresh();
      const retiring = get(id).retiringSecrets.filter(({ until }) => until > store.now());
      if (overlapMs > 0 && retiring.length >= MAX_RETIRING_SECRETS) {
        const message = `${retiring.length} earlier secrets are still signing: wait, or rotate with no overlap`;
        throw new Refusal('LIMIT_REACHED', message, 'overlapSeconds');
      }
      await store.write([rotationEntry(id, secret, overlapMs, store.now())]);
      get(id);
      return secret;
    },

    async delete(id) {
      await store.refresh();
      const data: Deletion = { tenant: get(id).tenant, at: store.now() };
      await store.write([{ kind: DELETION, id, data }, ...table.removals(id)]);
    },
  };
}
