import { MAX_PAGE_SIZE, type Page } from '@hookline/wire';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { note, printJson } from '../terminal/print.ts';
import { type Columns, printTable } from '../terminal/table.ts';

export interface ListOptions extends CommonOptions {
  limit?: number;
  all?: boolean;
  cursor?: string;
}

type Fetch<Row> = (paging: { limit: number; cursor?: string }) => Promise<Page<Row>>;

const DEFAULT_LIMIT = 50;

/** Up to `most` rows, from as many pages as that takes. */
export async function gather<Row>(fetch: Fetch<Row>, most = Infinity, cursor?: string): Promise<Page<Row>> {
  const data: Row[] = [];
  let nextCursor = cursor ?? null;
  do {
    const page = await fetch({ limit: Math.min(MAX_PAGE_SIZE, most - data.length), cursor: nextCursor ?? undefined });
    data.push(...page.data);
    nextCursor = page.nextCursor;
  } while (nextCursor !== null && data.length < most);
  return { data, nextCursor };
}

export async function printList<Row>(
  options: ListOptions,
  list: { fetch: Fetch<Row>; columns: Columns<Row>; empty: string },
): Promise<void> {
  const page = await gather(list.fetch, options.all ? Infinity : (options.limit ?? DEFAULT_LIMIT), options.cursor);
  if (options.json) return printJson(page);
  if (page.data.length === 0) return note(list.empty);
  printTable(list.columns, page.data);
  if (page.nextCursor) note(`There are more: raise --limit, add --all, or go on with --cursor ${page.nextCursor}`);
}

/** For the small collections that the API only lists. */
export async function findById<Row extends { id: string }>(fetch: Fetch<Row>, kind: string, id: string): Promise<Row> {
  const found = (await gather(fetch)).data.find((row) => row.id === id);
  if (!found) throw new Failure(`there is no ${kind} "${id}"`);
  return found;
}
