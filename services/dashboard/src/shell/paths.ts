import { queryString } from '../api/client.ts';

/** The addresses that screens link to. An event's id is any text, so it goes in the query and not in the path. */
export const paths = {
  webhook: (id: string, filters = {}) => `/webhooks/${encodeURIComponent(id)}${queryString(filters)}`,
  deliveries: (filters: object) => `/deliveries${queryString(filters)}`,
  event: (id: string, tenant?: string) => `/events/show${queryString({ id, tenant: tenant || undefined })}`,
};
