import type { Page } from '@hookline/wire';
import {
  QueryClient,
  queryOptions,
  type UseQueryOptions,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { type Answer, type Call, call, type Input, type Query } from './client.ts';

/** How often each kind of thing is read again. Polling pauses while the tab is hidden. */
export const EVERY = { second: 1000, moment: 2500, while: 10_000 } as const;

/** A failure is shown at once, and polling is the retry. A local server answers even while the browser is offline. */
export const createQueryClient = () =>
  new QueryClient({
    defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
  });

type Options<Data> = Omit<UseQueryOptions<Data>, 'queryKey' | 'queryFn'>;

export const apiQuery = <C extends Call>(name: C, input: Input<C>, options?: Options<Answer<C>>) =>
  queryOptions<Answer<C>>({
    queryKey: [name, input],
    queryFn: ({ signal }) => call(name, { ...input, signal }),
    ...options,
  });

export const useApi = <C extends Call>(name: C, input: Input<C>, options?: Options<Answer<C>>) =>
  useQuery(apiQuery(name, input, options));

export const useStatus = () => useApi('GET /api/v1/status', {}, { refetchInterval: 2 * EVERY.moment });

type ListCall = { [C in Call]: Answer<C> extends Page<unknown> ? C : never }[Call];
type RowOf<C extends ListCall> = Answer<C> extends Page<infer Row> ? Row : never;

/** A list that grows by a page at a time. A `static` one changes only when it is told to. */
export function useList<C extends ListCall>(
  name: C,
  query: Query<C>,
  options?: { refetchInterval?: number; staleTime?: 'static' },
) {
  return useInfiniteQuery({
    queryKey: [name, 'pages', query],
    queryFn: ({ pageParam: cursor, signal }) =>
      call(name, { query: { ...query, cursor }, signal }) as Promise<Page<RowOf<C>>>,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.data),
    gcTime: 0,
    ...options,
  });
}

/** A change. Whatever is on the screen is read again after it. */
export function useAction<Result, Given = void>(
  act: (given: Given) => Promise<Result>,
  handlers?: { onSuccess?: (result: Result) => void; onError?: (error: Error) => void },
) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: act,
    ...handlers,
    onSettled: (_, error) => void (error || client.invalidateQueries({ type: 'active' })),
  });
}
