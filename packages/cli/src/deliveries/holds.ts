import type { Hold, NewHold } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import { findById, type ListOptions, printList } from '../client/list.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { answer } from '../terminal/print.ts';
import { type Columns, printFields, time } from '../terminal/table.ts';
import { described } from './filter.ts';

const covers = ({ tenant, webhook, event }: Hold) => described({ tenant, webhook, event });

export const HOLD_COLUMNS: Columns<Hold> = {
  HOLD: ({ id }) => id,
  SINCE: ({ createdAt }) => time(createdAt),
  COVERS: covers,
};

export async function list(options: ListOptions): Promise<void> {
  const api = connect(options);
  await printList(options, {
    fetch: (query) => api.call('listHolds', { query }),
    columns: HOLD_COLUMNS,
    empty: 'Nothing is held.',
  });
}

export async function show(options: CommonOptions, id: string): Promise<void> {
  const api = connect(options);
  const hold = await findById((query) => api.call('listHolds', { query }), 'hold', id);
  answer(options, hold, () => printFields({ Hold: hold.id, Covers: covers(hold), Since: time(hold.createdAt) }));
}

export async function create(options: CommonOptions & NewHold): Promise<void> {
  const { tenant, webhook, event } = options;
  const hold = await connect(options).call('createHold', { body: { tenant, webhook, event } });
  answer(options, hold, `Holding ${covers(hold)}. Lift it with: hookline holds lift ${hold.id}`);
}

export async function lift(options: CommonOptions, id: string): Promise<void> {
  await connect(options).call('deleteHold', { id });
  answer(options, { id, lifted: true }, `Lifted ${id}. What it held flows again within two minutes.`);
}
