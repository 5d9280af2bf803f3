import type { DeadLetter, TopicRange } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import { type ListOptions, printList } from '../client/list.ts';
import { type Columns, loose, time } from '../terminal/table.ts';
import { rangeOf } from './filter.ts';

const COLUMNS: Columns<DeadLetter> = {
  PARTITION: ({ partition }) => partition,
  OFFSET: ({ offset }) => offset,
  'DEAD-LETTERED': ({ deadLetteredAt }) => time(deadLetteredAt),
  WEBHOOK: ({ webhookId }) => webhookId,
  EVENT: ({ event }) => loose(event),
  'EVENT ID': ({ eventId }) => eventId,
  REASON: ({ reason }) => loose(reason),
};

export async function list(options: ListOptions & TopicRange & { tenant?: string; webhook?: string }): Promise<void> {
  const api = connect(options);
  const filter = { ...rangeOf(options), tenant: options.tenant, webhook: options.webhook };
  await printList(options, {
    fetch: (paging) => api.call('listDeadLetters', { query: { ...filter, ...paging } }),
    columns: COLUMNS,
    empty: 'No dead letters match.',
  });
}
