import type { Cancellation, DryRunResult } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import { follow } from '../client/follow.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { confirm, willAsk } from '../terminal/confirm.ts';
import { answer, counted, grouped, note } from '../terminal/print.ts';
import { described, isEmpty, type ScopeOptions, scopeOf } from './filter.ts';

type Options = CommonOptions & ScopeOptions & { all?: true; dryRun?: true; yes?: true; wait: boolean };

export async function cancel(options: Options): Promise<void> {
  const filter = scopeOf(options);
  if (isEmpty(filter) && !options.all && !options.dryRun)
    throw new Failure('Give a filter, or --all to cancel everything.');
  const api = connect(options);
  const count = async () => (await api.call('createCancellation', { body: { filter, dryRun: true } })) as DryRunResult;
  if (options.dryRun) {
    const found = await count();
    return answer(options, found, `${counted(found.total, 'delivery')} would be cancelled.`);
  }
  if (willAsk(options)) {
    // A cancellation needs no history, so a count that cannot be had does not stand in its way.
    const amount = await count().then(
      ({ total }) => counted(total, 'delivery'),
      () => 'an unknown number of deliveries',
    );
    await confirm(`Cancel ${amount} (${described(filter)})?`);
  }

  const begun = (await api.call('createCancellation', { body: { filter } })) as Cancellation;
  const inForce = `${begun.id} is in force: nothing that matches will be sent.`;
  if (!options.wait) return answer(options, begun, inForce);
  note(`${inForce} Waiting for history to show it; Ctrl-C only stops the waiting.`);
  const ended = await follow(
    begun,
    () => api.call('getCancellation', { id: begun.id }),
    ({ cancelled }) => [undefined, `${grouped(cancelled)} marked as cancelled`],
  );
  answer(options, ended, `Cancelled ${counted(ended.cancelled, 'delivery')}.`);
}
