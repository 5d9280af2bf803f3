import type { Page } from '@hookline/wire';

export const timeText = (at: number): string => new Date(at).toISOString();

export const timeOrNull = (at: number | null | undefined): string | null =>
  at === null || at === undefined ? null : timeText(at);

/** A filter or a range as it would be asked for: its times as text, and without what it leaves open. */
export function shownFilter<Value>(filter: object): Record<string, Value> {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([name, value]) => [name, name === 'from' || name === 'to' ? timeText(value) : value]),
  );
}

export const shownPage = <Item, Row>({ data, nextCursor }: Page<Item>, show: (item: Item) => Row): Page<Row> => ({
  data: data.map((item) => show(item)),
  nextCursor,
});
