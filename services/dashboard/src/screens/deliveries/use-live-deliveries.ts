import type { Delivery, DeliveryFilter } from '@hookline/wire';
import { keepPreviousData, useQueries, useQueryClient } from '@tanstack/react-query';
import { apiQuery, EVERY, useApi, useList } from '../../api/hooks.ts';

const LIST = 'GET /api/v1/deliveries';
const LARGEST_PAGE = 1000;
/** Of the rows that no longer match the filter, this many are followed one by one. */
const MOST_FOLLOWED = 50;

/**
 * A list whose rows stay where they are. Their status is kept current in place, even once they no longer match the
 * filter, and deliveries that arrive are only counted until the reader asks for them.
 */
export function useLiveDeliveries(filter: DeliveryFilter) {
  const client = useQueryClient();
  const list = useList(LIST, filter, { staleTime: 'static' });
  const shown = list.data ?? [];
  const shownIds = new Set(shown.map(({ id }) => id));
  const oldestAt = list.hasNextPage ? (shown.at(-1)?.createdAt ?? '') : '';

  const head = useApi(LIST, { query: filter }, { refetchInterval: EVERY.moment, enabled: !list.isPending, gcTime: 0 });
  const arrived = (head.data?.data ?? []).filter(({ id, createdAt }) => !shownIds.has(id) && createdAt > oldestAt);
  const current = useCurrentRows(filter, shown);

  return {
    list,
    rows: shown.map((row) => current.get(row.id) ?? row),
    arrived: arrived.length,
    /** A whole page has arrived, so there may be more. */
    arrivedMore: Boolean(head.data?.nextCursor) && arrived.length === head.data?.data.length,
    live: !head.isError,
    showArrived: () => client.setQueryData([LIST, 'pages', filter], { pages: [head.data], pageParams: [undefined] }),
  };
}

function useCurrentRows(filter: DeliveryFilter, shown: Delivery[]): Map<string, Delivery> {
  // Being delivered is final, so only the stretch of time that holds the other rows is read again.
  const open = shown.filter(({ status }) => status !== 'delivered');
  const to = new Date(Date.parse(open[0]?.createdAt ?? '') + 1).toJSON();
  const stretch = useApi(
    LIST,
    { query: { ...filter, from: open.at(-1)?.createdAt, to, limit: Math.min(2 * shown.length + 50, LARGEST_PAGE) } },
    { refetchInterval: EVERY.moment, enabled: open.length > 0, gcTime: 0, placeholderData: keepPreviousData },
  );
  const current = new Map(open.length > 0 ? stretch.data?.data.map((row) => [row.id, row]) : []);

  const left = stretch.data && !stretch.isPlaceholderData ? open.filter(({ id }) => !current.has(id)) : [];
  const followed = useQueries({
    queries: left.slice(0, MOST_FOLLOWED).map(({ id, eventId, webhookId }) =>
      apiQuery(
        LIST,
        { query: { eventId, webhook: webhookId } },
        {
          gcTime: 0,
          refetchInterval: ({ state }) =>
            state.data?.data.some((row) => row.id === id && row.status === 'delivered') ? false : EVERY.while,
        },
      ),
    ),
  });
  for (const row of followed.flatMap(({ data }) => data?.data ?? [])) current.set(row.id, row);
  return current;
}
