import type { AnswerOf, BodyOf, ParamsOf, Problem, QueryOf, RouteName, Routes } from '@hookline/wire';
import { sessionExpired, sessionKey, signOut } from '../session/key.ts';

type ByCall = { [Name in RouteName as `${Routes[Name]['method']} ${Routes[Name]['path']}`]: Routes[Name] };

/** A method and a path, such as `GET /api/v1/webhooks/{id}`. The API's schemas type both ends, and none is bundled. */
export type Call = keyof ByCall;
export type Answer<C extends Call> = AnswerOf<ByCall[C]>;
export type Query<C extends Call> = QueryOf<ByCall[C]>;

export interface Input<C extends Call> {
  params?: ParamsOf<ByCall[C]>;
  query?: Query<C>;
  body?: BodyOf<ByCall[C]>;
  /** In place of `body`: JSON text whose digits must arrive as they were typed. */
  bodyText?: string;
  /** In place of the session's key. */
  key?: string;
  signal?: AbortSignal;
}

export class ApiError extends Error {
  constructor(
    /** 0 when no answer came. */
    readonly status: number,
    readonly problem: Partial<Problem>,
  ) {
    super(problem.detail ?? `The server answered ${status}.`);
  }
}

export const isNotFound = (error: Error | null): boolean => error instanceof ApiError && error.status === 404;

/** Whether the API's refusal names this field, or something inside it. */
export const faultIn = (error: Error | null, name: string): boolean =>
  error instanceof ApiError &&
  [error.problem, ...(error.problem.errors ?? [])].some(({ field }) => field?.split(/[.[]/).includes(name));

export function queryString(query: object): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return given.length === 0 ? '' : `?${new URLSearchParams(given)}`;
}

export async function call<C extends Call>(name: C, input: Input<C>): Promise<Answer<C>> {
  const [method, template = ''] = name.split(' ');
  const [parameter = ''] = Object.values<string>(input.params ?? {});
  const url = template.replace(/\{\w+\}/, () => encodeURIComponent(parameter)) + queryString(input.query ?? {});
  const body = input.bodyText ?? JSON.stringify(input.body);
  const key = input.key ?? sessionKey.get();
  const headers = { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) };

  const response = await fetch(url, { method, headers, body, signal: input.signal }).catch(() => {
    throw new ApiError(0, { detail: 'Hookline did not answer. Check your connection, and that it is running.' });
  });
  if (response.status === 401 && key === sessionKey.get()) {
    sessionExpired.set(true);
    signOut();
  }
  // A proxy's error page is no problem document.
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => ({})));
  return response.status === 204 ? (undefined as Answer<C>) : response.json();
}
