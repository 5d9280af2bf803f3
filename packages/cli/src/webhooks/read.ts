import type { Webhook } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import { type ListOptions, printList } from '../client/list.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { answer } from '../terminal/print.ts';
import { type Columns, loose, printFields, state, time } from '../terminal/table.ts';

const healthOf = ({ enabled, failingSince }: Webhook) =>
  state(enabled ? (failingSince ? 'failing' : 'enabled') : 'disabled');

const COLUMNS: Columns<Webhook> = {
  ID: ({ id }) => id,
  TENANT: ({ tenant }) => tenant,
  STATE: healthOf,
  EVENTS: ({ events }) => loose(events.join(',')),
  URL: ({ url }) => loose(url),
};

export async function list(
  options: ListOptions & { tenant?: string; search?: string; failing?: true; disabled?: true },
) {
  const api = connect(options);
  const filter = {
    tenant: options.tenant,
    q: options.search,
    failing: options.failing,
    enabled: options.disabled && false,
  };
  await printList(options, {
    fetch: (paging) => api.call('listWebhooks', { query: { ...filter, ...paging } }),
    columns: COLUMNS,
    empty: 'No webhooks match. Register one with: hookline webhooks create URL',
  });
}

export async function show(options: CommonOptions, id: string): Promise<void> {
  printWebhook(options, await connect(options).call('getWebhook', { id }));
}

export async function secret(options: CommonOptions, id: string): Promise<void> {
  const found = await connect(options).call('getWebhookSecret', { id });
  answer(options, found, found.secret);
}

export function printWebhook(options: CommonOptions, webhook: Webhook & { secret?: string }): void {
  answer(options, webhook, () =>
    printFields({
      Webhook: webhook.id,
      Secret: webhook.secret,
      Tenant: webhook.tenant,
      URL: webhook.url,
      Events: webhook.events.join(', '),
      Description: webhook.description,
      State: healthOf(webhook),
      'Failing since': time(webhook.failingSince),
      Reason: webhook.failingReason,
      Headers: Object.keys(webhook.headers).join(', '),
      Signature: webhook.signature && `${webhook.signature.scheme} in ${webhook.signature.header}`,
      Body: webhook.body === 'data' ? "the event's data alone" : null,
      'Max concurrency': webhook.maxConcurrency,
      'Rate limit': webhook.rateLimit && `${webhook.rateLimit} a second`,
      'Active from': time(webhook.activeFrom),
      Created: time(webhook.createdAt),
    }),
  );
}
