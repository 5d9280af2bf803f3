import { parseDuration } from '@hookline/core/duration';
import { useMemo } from 'react';
import { useSearchParams } from 'react-router';

export type Values<Name extends string> = { [N in Name]?: string };

export interface Filters<Name extends string> {
  values: Values<Name>;
  any: boolean;
  set: (changes: Values<Name>) => void;
  clear: () => void;
}

/** Filters that live in the address, so that a view can be shared, reloaded and gone back to. */
export function useFilters<Name extends string>(names: readonly Name[]): Filters<Name> {
  const [params, setParams] = useSearchParams();
  const given = names.filter((name) => params.get(name));
  function set(changes: object) {
    // From the address itself, since a change made a moment ago may not have been rendered yet.
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    setParams(next);
  }
  return {
    values: Object.fromEntries(given.map((name) => [name, params.get(name)])) as Values<Name>,
    any: given.length > 0,
    set,
    clear: () => set(Object.fromEntries(names.map((name) => [name, undefined]))),
  };
}

export const WINDOW = ['last', 'from', 'to'] as const;
export type WindowName = (typeof WINDOW)[number];

/** The filters as the API takes them: `last=1h` becomes a `from`, fixed when it is chosen so that the rows stay put. */
export function useApiFilter<Given extends Values<WindowName>>({ last, ...rest }: Given) {
  const from = useMemo(() => last && startOfLast(last), [last]);
  return from ? { ...rest, from } : rest;
}

export function startOfLast(last: string): string | undefined {
  return new Date(Date.now() - (parseDuration(last) ?? Number.NaN)).toJSON() ?? undefined;
}
