import type { TopicRange } from '@hookline/wire';

export interface ScopeOptions {
  tenant?: string;
  webhook?: string;
  event?: string;
  eventId?: string;
  from?: string;
  to?: string;
}

export interface FilterOptions extends ScopeOptions {
  status?: string[];
  code?: string;
}

/** The API refuses a field that it does not know, so each of these takes its own from a command's options. */
export const scopeOf = ({ tenant, webhook, event, eventId, from, to }: ScopeOptions): ScopeOptions => ({
  tenant,
  webhook,
  event,
  eventId,
  from,
  to,
});

export const filterOf = (options: FilterOptions): FilterOptions => ({
  ...scopeOf(options),
  status: options.status,
  code: options.code,
});

export const rangeOf = ({ from, to, partition, fromOffset, toOffset }: TopicRange): TopicRange => ({
  from,
  to,
  partition,
  fromOffset,
  toOffset,
});

export const isEmpty = (filter: object): boolean => Object.values(filter).every((value) => value === undefined);

/** `tenant=acme from=…`, or `everything`. */
export const described = (filter: object): string =>
  Object.entries(filter)
    .flatMap(([name, value]) => (value === undefined || value === null ? [] : `${name}=${value}`))
    .join(' ') || 'everything';
