import type { Replay } from '@hookline/wire';
import type { Api } from '../client/api.ts';
import { connect } from '../client/connect.ts';
import { follow } from '../client/follow.ts';
import { type ListOptions, printList } from '../client/list.ts';
import { described } from '../deliveries/filter.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { answer, counted, grouped } from '../terminal/print.ts';
import { type Columns, loose, printFields, state, time } from '../terminal/table.ts';

function covers({ ids, dlq, filter }: Replay): string {
  if (ids) return ids.length === 1 ? String(ids[0]) : counted(ids.length, 'chosen delivery');
  return dlq ? `dead letters: ${described({ ...filter, ...dlq })}` : described(filter ?? {});
}

const COLUMNS: Columns<Replay> = {
  ID: ({ id }) => id,
  CREATED: ({ createdAt }) => time(createdAt),
  STATE: (replay) => state(replay.state),
  TOTAL: ({ total }) => total,
  REPLAYED: ({ replayed }) => replayed,
  DELIVERED: ({ outcomes }) => outcomes?.delivered,
  COVERS: (replay) => loose(covers(replay)),
};

export async function list(options: ListOptions): Promise<void> {
  const api = connect(options);
  await printList(options, {
    fetch: (query) => api.call('listReplays', { query }),
    columns: COLUMNS,
    empty: 'No replays yet.',
  });
}

export async function show(options: CommonOptions & { wait?: true }, id: string): Promise<void> {
  const api = connect(options);
  const replay = await api.call('getReplay', { id });
  return options.wait ? followReplay(options, api, replay) : printReplay(options, replay);
}

export async function cancel(options: CommonOptions, id: string): Promise<void> {
  printReplay(options, await connect(options).call('cancelReplay', { id }));
}

/** Fails the command unless the replay runs to its end. */
export async function followReplay(options: CommonOptions, api: Api, started: Replay): Promise<void> {
  const ended = await follow(
    started,
    () => api.call('getReplay', { id: started.id }),
    ({ total, replayed, skipped, excluded, expired, error }) => {
      const handled = replayed + skipped + excluded + expired;
      return [handled / Math.max(total, 1), error ?? `${grouped(handled)} of ${grouped(total)}`];
    },
  );
  printReplay(options, ended);
  if (ended.state !== 'done')
    throw new Failure(`${ended.id} ${ended.error ? `failed: ${ended.error}` : 'was cancelled'}`);
}

export function printReplay(options: CommonOptions, replay: Replay): void {
  const some = (count: number, why: string) => (count > 0 ? `${grouped(count)} (${why})` : null);
  const fates = Object.entries(replay.outcomes ?? {}).filter(([, count]) => count > 0);
  answer(options, replay, () =>
    printFields({
      Replay: replay.id,
      State: state(replay.state),
      Reason: replay.error,
      Covers: covers(replay),
      'Rate limit': replay.rateLimit && `${replay.rateLimit} a second`,
      Total: grouped(replay.total),
      Replayed: grouped(replay.replayed),
      Skipped: some(replay.skipped, 'delivered since'),
      Excluded: some(replay.excluded, 'cancelled or erased, or the webhook was deleted'),
      Expired: some(replay.expired, 'removed by retention, and not sent'),
      'So far': fates.map(([status, count]) => `${grouped(count)} ${status}`).join(', '),
      Created: time(replay.createdAt),
      Finished: time(replay.finishedAt),
    }),
  );
}
