import type { Event, EventDetail, EventState } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import { type ListOptions, printList } from '../client/list.ts';
import type { ScopeOptions } from '../deliveries/filter.ts';
import { DELIVERY_COLUMNS, writeBody } from '../deliveries/read.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { answer, counted, print } from '../terminal/print.ts';
import { type Columns, loose, printBlock, printFields, printTable, state, time } from '../terminal/table.ts';

const COLUMNS: Columns<Event> = {
  ID: ({ id }) => id,
  CREATED: ({ createdAt }) => time(createdAt),
  TENANT: ({ tenant }) => tenant,
  EVENT: ({ event }) => loose(event),
  STATE: (event) => state(event.state),
  DELIVERIES: ({ deliveryCount }) => deliveryCount,
  REASON: ({ reason }) => loose(reason),
};

export async function list(options: ListOptions & ScopeOptions & { state?: string; search?: string }): Promise<void> {
  const api = connect(options);
  const { tenant, event, from, to } = options;
  const filter = { tenant, event, from, to, q: options.search, state: options.state?.toLowerCase() as EventState };
  await printList(options, {
    fetch: (paging) => api.call('listEvents', { query: { ...filter, ...paging } }),
    columns: COLUMNS,
    empty: 'No events match.',
  });
}

export async function show(options: CommonOptions & { tenant?: string; body?: true }, id: string): Promise<void> {
  const event = await connect(options).call('getEvent', { id, query: { tenant: options.tenant } });
  return options.body ? writeBody(event.body) : answer(options, event, () => printEvent(event));
}

function printEvent(event: EventDetail): void {
  const { origin, others } = event;
  printFields({
    Event: event.id,
    Type: event.event,
    Tenant: event.tenant,
    State: state(event.state),
    Reason: event.reason,
    'Read from': origin && `${origin.topic}, partition ${origin.partition}, offset ${origin.offset}`,
    Created: time(event.createdAt),
    [event.idReused ? 'Id reused' : 'Same id']:
      others.length > 0 ? `by ${counted(others.length, 'earlier event')}` : null,
  });
  if (event.deliveries.length > 0) {
    const { EVENT: _type, ...columns } = DELIVERY_COLUMNS;
    print('');
    printTable(columns, event.deliveries);
  }
  printBlock('Body', event.body ?? '(expired)');
}
