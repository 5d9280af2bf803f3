import { Refusal } from './refusal.ts';

export interface PageRequest {
  /** 50 unless given. */
  limit?: number;
  cursor?: string;
}

export interface Page<Item> {
  data: Item[];
  nextCursor: string | null;
}

interface Dated {
  id: string;
  createdAt: number;
}

export const newestFirst = (a: Dated, b: Dated): number =>
  b.createdAt - a.createdAt || (a.id < b.id ? 1 : a.id > b.id ? -1 : 0);

/** One page of items that are sorted `newestFirst`. A cursor is a place in that order, so it outlives its item. */
export function pageOf<Item extends Dated>(
  sorted: readonly Item[],
  { limit = 50, cursor }: PageRequest,
  matches: (item: Item) => boolean = () => true,
): Page<Item> {
  const after = cursor === undefined ? undefined : placeOf(cursor);
  const data: Item[] = [];
  for (const item of sorted) {
    if ((after && newestFirst(item, after) <= 0) || !matches(item)) continue;
    const last = data[limit - 1];
    if (last) return { data, nextCursor: Buffer.from(`${last.createdAt} ${last.id}`).toString('base64url') };
    data.push(item);
  }
  return { data, nextCursor: null };
}

function placeOf(cursor: string): Dated {
  const [, createdAt, id] = /^(\d+) (.+)$/.exec(Buffer.from(cursor, 'base64url').toString()) ?? [];
  if (id === undefined) throw new Refusal('INVALID', 'this is not a cursor that the list gave out', 'cursor');
  return { createdAt: Number(createdAt), id };
}
