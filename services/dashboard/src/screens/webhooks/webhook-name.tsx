import type { Webhook } from '@hookline/wire';
import { Link } from 'react-router';
import { isNotFound } from '../../api/client.ts';
import { useApi } from '../../api/hooks.ts';
import { paths } from '../../shell/paths.ts';

const FRESH_MS = 60_000;

/** People know a webhook by its URL, not by its id. */
export const nameOf = ({ url }: Webhook): string => url.replace(/^https:\/\//, '');

export function WebhookName({ id }: { id: string }) {
  const { data, error } = useApi(
    'GET /api/v1/webhooks/{id}',
    { params: { id } },
    { staleTime: FRESH_MS, retryOnMount: false },
  );
  if (isNotFound(error)) return `${id} (deleted)`;
  return data ? nameOf(data) : id;
}

export function WebhookLink({ id }: { id: string }) {
  return (
    <Link to={paths.webhook(id)}>
      <WebhookName id={id} />
    </Link>
  );
}
