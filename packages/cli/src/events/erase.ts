import type { DryRunResult, Erasure } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import { follow } from '../client/follow.ts';
import { readText } from '../files/input.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { confirm, willAsk } from '../terminal/confirm.ts';
import { answer, counted, note } from '../terminal/print.ts';

type Options = CommonOptions & { tenant?: string; idsFile?: string; dryRun?: true; yes?: true; wait: boolean };

const IDS_PER_ERASURE = 1000;

export async function erase(options: Options, named: string[]): Promise<void> {
  const { tenant, idsFile } = options;
  const listed = idsFile === undefined ? [] : (await readText(idsFile)).split(/\s+/).filter(Boolean);
  // A list that came out empty must never widen into the whole tenant.
  if (idsFile !== undefined && listed.length === 0) throw new Failure('--ids-file holds no id.');
  const ids = [...new Set([...named, ...listed])];
  if (ids.length === 0 && !tenant) throw new Failure('Give the ids of events, or --tenant.');

  const api = connect(options);
  const what = `${ids.length > 0 ? counted(ids.length, 'event') : 'every event'} of ${tenant ? `the tenant ${tenant}` : 'any tenant'}`;
  async function ask<Result>(dryRun: boolean): Promise<Result[]> {
    const results: Result[] = [];
    for (let at = 0; at === 0 || at < ids.length; at += IDS_PER_ERASURE) {
      const eventIds = ids.length > 0 ? ids.slice(at, at + IDS_PER_ERASURE) : undefined;
      results.push((await api.call('createErasure', { body: { tenant, eventIds, dryRun } })) as Result);
    }
    return results;
  }

  if (options.dryRun || willAsk(options)) {
    const total = (await ask<DryRunResult>(true)).reduce((sum, found) => sum + found.total, 0);
    const amount = `${what}, with ${counted(total, 'delivery')}`;
    if (options.dryRun) return answer(options, { dryRun: true, total }, `This would erase ${amount}.`);
    await confirm(`Erase ${amount}? This cannot be undone.`);
  } else if (!options.yes)
    throw new Failure('An erasure cannot be undone: add --yes to go ahead, or --dry-run to count.');

  const erasures = await ask<Erasure>(false);
  if (!options.wait) return answer(options, { data: erasures }, `Erasing ${what}.`);
  note('Nothing of it will be sent again. Waiting for history to drop it; Ctrl-C only stops the waiting.');
  for (const [at, begun] of erasures.entries()) {
    const latest = () => api.call('getErasure', { id: begun.id });
    erasures[at] = await follow(begun, latest, () => [at / erasures.length, 'erasing']);
  }
  answer(options, { data: erasures }, `Erased ${what}. Copies stay in the topics until their retention ends.`);
}
