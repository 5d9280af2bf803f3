import type { DryRunResult, Replay, TopicRange } from '@hookline/wire';
import type { Api } from '../client/api.ts';
import { connect } from '../client/connect.ts';
import { described, type FilterOptions, filterOf, isEmpty, rangeOf, type ScopeOptions } from '../deliveries/filter.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { confirm, willAsk } from '../terminal/confirm.ts';
import { answer, counted, grouped, note } from '../terminal/print.ts';
import { followReplay, printReplay } from './read.ts';

type Options = CommonOptions & { dryRun?: true; rateLimit?: number | null; yes?: true; wait: boolean };
type Ask = (api: Api, how: { dryRun: boolean; rateLimit?: number | null }) => Promise<Replay | DryRunResult>;

export async function replay(options: Options & FilterOptions & { all?: true }, ids: string[]): Promise<void> {
  const filter = filterOf(options);
  if (ids.length > 0 && !isEmpty(filter)) throw new Failure('Give either ids or a filter, not both.');
  if (ids.length > 0) {
    const yes = ids.length === 1 || options.yes || undefined;
    return run({ ...options, yes }, 'chosen by id', (api, how) => api.call('createReplay', { body: { ids, ...how } }));
  }
  if (isEmpty(filter) && !options.all && !options.dryRun) {
    throw new Failure('Give the ids of deliveries, a filter, or --all to replay every undelivered one.');
  }
  const covers = described({ ...filter, status: filter.status ?? 'undelivered' });
  await run(options, covers, (api, how) => api.call('createReplay', { body: { filter, ...how } }));
}

export async function replayDeadLetters(options: Options & TopicRange & ScopeOptions): Promise<void> {
  const { tenant, webhook, event } = options;
  const narrowing = { tenant, webhook, event };
  const what = { dlq: rangeOf(options), filter: isEmpty(narrowing) ? undefined : narrowing };
  const covers = `dead letters: ${described({ ...narrowing, ...what.dlq })}`;
  await run(options, covers, (api, how) => api.call('createReplay', { body: { ...what, ...how } }));
}

export async function recover(options: Options & { since?: string }, id: string): Promise<void> {
  const { since } = options;
  if (!since) throw new Failure('Say when its trouble began, as in --since 01:10 or --since 2h.');
  await run(options, `all that ${id} has missed since ${since}`, (api, how) =>
    api.call('recoverWebhook', { id, body: { since, ...how } }),
  );
}

/** Counts first where someone will read the count, then starts the replay and follows it. */
async function run(options: Options, covers: string, ask: Ask): Promise<void> {
  const api = connect(options);
  const { rateLimit } = options;
  if (options.dryRun || willAsk(options)) {
    const found = (await ask(api, { dryRun: true, rateLimit })) as DryRunResult;
    const lost = found.expired ? `; retention has removed ${grouped(found.expired)}, which cannot be sent` : '';
    const amount = counted(found.total, 'delivery');
    if (options.dryRun || found.total === 0) return answer(options, found, `A replay would cover ${amount}${lost}.`);
    await confirm(`Replay ${amount} (${covers}${lost})?`);
  }
  const started = (await ask(api, { dryRun: false, rateLimit })) as Replay;
  if (!options.wait) return printReplay(options, started);
  note(`${started.id} has started, and carries on if you leave. To stop it: hookline replays cancel ${started.id}`);
  await followReplay(options, api, started);
}
