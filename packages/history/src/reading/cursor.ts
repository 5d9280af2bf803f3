import { HooklineError } from '@hookline/core';
import type { Page } from '../port.ts';

/** A place in a list that is ordered by time and then by id. Rows that arrive later cannot shift it. */
export interface Position {
  at: number;
  id: string;
}

export const cursorOf = ({ at, id }: Position): string => Buffer.from(`${at}:${id}`).toString('base64url');

export function positionOf(cursor: string | undefined, idPattern: RegExp): Position | undefined {
  if (cursor === undefined) return undefined;
  const [, at, id] = /^(\d{1,15}):(.+)$/.exec(Buffer.from(cursor, 'base64url').toString()) ?? [];
  if (id === undefined || !idPattern.test(id)) {
    throw new HooklineError('BAD_CURSOR', 'the cursor is not one that this list gave');
  }
  return { at: Number(at), id };
}

/** `rows` holds more than `limit` when there is another page. */
export function pageOf<Row>(rows: Row[], limit: number, position: (row: Row) => Position): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { data: rows.slice(0, limit), nextCursor: last === undefined ? null : cursorOf(position(last)) };
}
