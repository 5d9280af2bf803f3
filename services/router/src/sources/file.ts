import { readFileSync } from 'node:fs';
import { HooklineError, messageOf, type Topics, withoutBom } from '@hookline/core';
import { Name as FixedName } from '@hookline/wire/fields';
import { parseInstant } from '@hookline/wire/time';
import { z } from 'zod';

const MOST_SOURCES = 200;
const PLACES = '{"pointer": "/a/b"}, {"header": "name"} or {"key": true}';

/** RFC 6901. */
const Pointer = z.string().regex(/^(\/([^/~]|~[01])*)*$/, 'must be a JSON pointer, such as "/merchant/id"');

const places = [
  z.strictObject({ pointer: Pointer }),
  z.strictObject({ header: z.string().min(1, 'must not be empty') }),
  z.strictObject({ key: z.literal(true) }),
] as const;

const Name = z.union([FixedName, ...places], `must be a string, ${PLACES}`);

const START = 'must be "latest", "earliest", or a time such as "2026-01-05T10:00:00Z"';
const Start = z.string(START).transform((text, context) => {
  const word = text.trim().toLowerCase();
  if (word === 'latest' || word === 'earliest') return word;
  const instant = parseInstant(text);
  if (typeof instant === 'number') return instant;
  context.addIssue(/^\d{4}-/.test(word) ? instant : START);
  return z.NEVER;
});

const Source = z.strictObject(
  {
    topic: z
      .string('must name a topic')
      .regex(/^[\w.-]{1,249}$/, 'must be one topic name: letters, digits, ".", "_" and "-"'),
    event: Name,
    tenant: Name.optional(),
    id: z.union(places, `must be ${PLACES}`).optional(),
    start: Start.default('latest'),
  },
  {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `has the unknown field "${issue.keys[0]}"; the fields are topic, event, tenant, id and start`
        : 'must be an object',
  },
);

/** A topic that knows nothing of Hookline, and how its records become events. */
export type Source = z.output<typeof Source>;
/** Where in a record something is found. */
export type Place = NonNullable<Source['id']>;

const Sources = z
  .array(Source, 'must be a list, such as [{"topic": "orders", "event": "order.created"}]')
  .max(MOST_SOURCES, `must list at most ${MOST_SOURCES} sources`);

/** Reads the file that `HOOKLINE_SOURCES` names. Throws a `HooklineError` that says where its first fault is. */
export function loadSources(path: string, topics: Topics): Source[] {
  const refusal = (what: string) => new HooklineError('BAD_SETTING', `HOOKLINE_SOURCES (${path}): ${what}`);
  let json: unknown;
  try {
    json = JSON.parse(withoutBom(readFileSync(path)).toString());
  } catch (error) {
    const trouble = error instanceof SyntaxError ? 'is not JSON in UTF-8' : 'cannot be read';
    throw refusal(`the file ${trouble}: ${messageOf(error).replace(/[\s\p{Cc}]+/gu, ' ')}`);
  }
  const parsed = Sources.safeParse(json);
  if (!parsed.success) {
    const { issues } = parsed.error;
    // A mistyped field is the cause of the missing one.
    const { path: at = [], message } = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0] ?? {};
    const [index, ...field] = at;
    const subject = index === undefined ? 'the file' : `source ${Number(index) + 1}`;
    throw refusal(`${field.length > 0 ? `"${field.join('.')}" of ` : ''}${subject} ${message}`);
  }
  for (const [index, { topic }] of parsed.data.entries()) {
    if (Object.values(topics).includes(topic) || topics.isRetry(topic))
      throw refusal(`${topic} is one of Hookline's own topics`);
    if (parsed.data.findIndex((other) => other.topic === topic) < index) throw refusal(`${topic} is listed twice`);
  }
  return parsed.data;
}
