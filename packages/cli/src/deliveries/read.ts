import type { Delivery, DeliveryDetail } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import { type ListOptions, printList } from '../client/list.ts';
import { writeOutput } from '../files/output.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { answer, print } from '../terminal/print.ts';
import { type Columns, loose, printBlock, printFields, printTable, state, time } from '../terminal/table.ts';
import { roughly } from '../terminal/times.ts';
import { ATTEMPT_COLUMNS, printAttempt } from './attempt.ts';
import { type FilterOptions, filterOf } from './filter.ts';

export const DELIVERY_COLUMNS: Columns<Delivery> = {
  ID: ({ id }) => id,
  CREATED: ({ createdAt }) => time(createdAt),
  WEBHOOK: ({ webhookId }) => webhookId,
  EVENT: ({ event }) => loose(event),
  STATUS: ({ status }) => state(status),
  ATTEMPTS: ({ attemptCount }) => attemptCount,
  LAST: ({ lastResponseStatus, lastAttemptCode, code }) => String(lastResponseStatus ?? lastAttemptCode ?? code ?? ''),
  NEXT: ({ nextAttemptAt }) => nextAttemptAt && dueIn(Date.parse(nextAttemptAt) - Date.now()),
};

const dueIn = (ms: number) => (ms > 0 ? `in ${roughly(ms)}` : 'due');

export async function list(options: ListOptions & FilterOptions): Promise<void> {
  const api = connect(options);
  await printList(options, {
    fetch: (paging) => api.call('listDeliveries', { query: { ...filterOf(options), ...paging } }),
    columns: DELIVERY_COLUMNS,
    empty: 'No deliveries match.',
  });
}

export async function show(options: CommonOptions & { verbose?: true; body?: true }, id: string): Promise<void> {
  const delivery = await connect(options).call('getDelivery', { id });
  if (options.body) return writeBody(delivery.body);
  answer(options, delivery, () => printDelivery(delivery, options.verbose));
}

/** The event's bytes and nothing else, so that they can be saved or sent again. */
export async function writeBody(body: string | null): Promise<void> {
  if (body === null) throw new Failure('The body has expired.');
  await writeOutput([process.stdout.isTTY ? `${body}\n` : body]);
}

function printDelivery(delivery: DeliveryDetail, verbose = false): void {
  printFields({
    Delivery: delivery.id,
    Status: state(delivery.status),
    Code: delivery.code,
    Reason: delivery.reason,
    Event: `${delivery.event} ${delivery.eventId}`,
    Tenant: delivery.tenant,
    Webhook: `${delivery.webhookId} ${delivery.webhookUrl ?? '(deleted)'}`,
    Created: time(delivery.createdAt),
    'Next attempt': time(delivery.nextAttemptAt),
    Delivered: time(delivery.deliveredAt),
  });
  if (delivery.attempts.length > 0) {
    print('');
    printTable(ATTEMPT_COLUMNS, delivery.attempts);
  }
  if (verbose && delivery.attempts.length > 0) {
    print('');
    for (const attempt of delivery.attempts) printAttempt(attempt);
    return;
  }
  printBlock('Body', delivery.body ?? '(expired)');
  const last = delivery.attempts.at(-1)?.response?.body;
  if (last) printBlock('Last answer', last);
}

export async function exportDeliveries(options: CommonOptions & FilterOptions & { format?: string; output?: string }) {
  const isJson = options.json || /\.(nd)?jsonl?$/i.test(options.output ?? '');
  const format = (options.format?.toLowerCase() ?? (isJson ? 'ndjson' : 'csv')) as 'csv' | 'ndjson';
  const rows = await connect(options).open('exportDeliveries', { query: { ...filterOf(options), format } });
  await writeOutput(rows.setEncoding('utf8'), options.output);
}
