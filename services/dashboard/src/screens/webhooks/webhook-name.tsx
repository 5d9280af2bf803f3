import type { Delivery, Webhook } from '@hookline/wire';
import { isNotFound } from '../../api/client.ts';
import { useApi } from '../../api/hooks.ts';

const FRESH_MS = 60_000;

/** People know a webhook by its URL, not by its id. */
export const nameOf = ({ url }: Pick<Webhook, 'url'>): string => url.replace(/^https:\/\//, '');

export const webhookNameOf = ({ webhookId, webhookUrl }: Delivery): string =>
  webhookUrl ? nameOf({ url: webhookUrl }) : `${webhookId} (deleted)`;

/** For where only the id is at hand. */
export function WebhookName({ id }: { id: string }) {
  const { data, error } = useApi(
    'GET /api/v1/webhooks/{id}',
    { params: { id } },
    { staleTime: FRESH_MS, retryOnMount: false },
  );
  if (isNotFound(error)) return `${id} (deleted)`;
  return data ? nameOf(data) : id;
}
