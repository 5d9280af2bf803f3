import type { z } from 'zod';
import type { KeyScope } from './keys.ts';

export interface Route {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** With its parameters in braces: `/api/v1/webhooks/{id}`. */
  path: string;
  summary: string;
  /** The scopes that may call it, beside `admin`. */
  scopes: readonly KeyScope[];
  query?: z.ZodType;
  body?: z.ZodType;
  /** The request's media types, where the handler takes the bytes as they came and `body` describes one line. */
  takes?: readonly string[];
  /** The answer's media types, where it is a stream of lines. */
  streams?: readonly string[];
  /** By status; `null` for an answer without a body. */
  answers: Readonly<Record<number, z.ZodType | null>>;
}

type Given<Schema> = Schema extends z.ZodType ? z.input<Schema> : undefined;
type Returned<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

/** What a client sends and gets: `AnswerOf<Routes['listWebhooks']>`. */
export type QueryOf<R extends Route> = Given<R['query']>;
export type BodyOf<R extends Route> = Given<R['body']>;
export type AnswerOf<R extends Route> = Returned<R['answers'][keyof R['answers']]>;
export type ParamsOf<R extends Route> = R['path'] extends `${string}{${infer Name}}${string}`
  ? Record<Name, string>
  : undefined;

/** What a handler gets, with defaults filled in and times in milliseconds. */
export type ParsedQuery<R extends Route> = Returned<R['query']>;
export type ParsedBody<R extends Route> = Returned<R['body']>;

export const NDJSON = 'application/x-ndjson';

export const ADMIN = [] as const;
export const OWNERS = ['tenant'] as const;
export const READERS = ['read', 'tenant'] as const;
