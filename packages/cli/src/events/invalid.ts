import type { InvalidRecord, Republished, TopicRange } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import { type ListOptions, printList } from '../client/list.ts';
import { rangeOf } from '../deliveries/filter.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { confirm, willAsk } from '../terminal/confirm.ts';
import { answer, counted, grouped, print } from '../terminal/print.ts';
import { type Columns, loose, printTable, time } from '../terminal/table.ts';

type Range = TopicRange & { topic?: string };

const COLUMNS: Columns<InvalidRecord> = {
  OFFSET: ({ offset }) => offset,
  AT: ({ at }) => time(at),
  'READ FROM': ({ origin }) => `${origin.topic}/${origin.partition}@${origin.offset}`,
  REASON: ({ reason }) => loose(reason),
  VALUE: ({ preview }) => loose(preview?.slice(0, 80) ?? null),
};

const REASON_COLUMNS: Columns<Republished['reasons'][number]> = {
  RECORDS: ({ count }) => count,
  REASON: ({ reason }) => loose(reason),
};

export async function list(options: ListOptions & Range): Promise<void> {
  const api = connect(options);
  await printList(options, {
    fetch: (paging) => api.call('listInvalid', { query: { ...rangeOf(options), topic: options.topic, ...paging } }),
    columns: COLUMNS,
    empty: 'No invalid records match.',
  });
}

export async function republish(options: CommonOptions & Range & { dryRun?: true; yes?: true }): Promise<void> {
  const api = connect(options);
  const ask = (dryRun?: true) =>
    api.call('republishInvalid', { body: { ...rangeOf(options), topic: options.topic, dryRun } });
  if (!options.dryRun && willAsk(options)) {
    const { published } = await ask(true);
    if (published > 0) await confirm(`Publish ${counted(published, 'record')}, valid now?`);
  }
  const result = await ask(options.dryRun);
  answer(options, result, () => {
    const verb = options.dryRun ? 'would be published' : 'published';
    print(
      `Of ${counted(result.total, 'record')}, ${grouped(result.published)} ${verb} and ${grouped(result.stillInvalid)} still invalid.`,
    );
    if (result.reasons.length > 0) printTable(REASON_COLUMNS, result.reasons);
  });
}
