import { isUtf8 } from 'node:buffer';
import { messageOf, withoutBom } from '@hookline/core';
import type { z } from 'zod';
import { Problem } from './problem.ts';

const MOST_FAULTS = 20;

const KINDS: Record<string, string> = {
  int: 'a whole number',
  boolean: 'true or false',
  array: 'an array',
  object: 'a JSON object',
  record: 'a JSON object',
};
const UNITS: Record<string, string> = { string: ' characters', array: ' entries' };

/** Each message ends a sentence that starts with the field's name. */
const wording: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'is required';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'invalid_key':
      return issue.issues[0]?.message;
    case 'invalid_union':
      return 'options' in issue ? `must be one of ${(issue.options as string[]).join(', ')}` : 'is not valid';
    case 'too_small':
      return UNITS[issue.origin] ? 'must not be empty' : `must be at least ${issue.minimum}`;
    case 'too_big':
      return `must be at most ${issue.maximum}${UNITS[issue.origin] ?? ''}`;
    case 'unrecognized_keys': {
      const known = Object.keys((issue.inst as z.ZodObject).shape);
      return `is not known here; ${known.length > 0 ? `these are: ${known.join(', ')}` : 'this call takes none'}`;
    }
    default:
      return undefined;
  }
};

function faultsOf(issue: z.core.$ZodIssue) {
  const paths = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
  return paths.slice(0, MOST_FAULTS).map((path) => {
    const field = path.join('.');
    return field ? { field, detail: `"${field}" ${issue.message}` } : { detail: `the body ${issue.message}` };
  });
}

/** The schema's output, or a 400 that names each field at fault. */
export function checked<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: wording });
  if (result.success) return result.data;
  const faults = result.error.issues.slice(0, MOST_FAULTS).flatMap(faultsOf).slice(0, MOST_FAULTS);
  throw new Problem(400, faults.map(({ detail }) => detail).join('; '), {
    field: faults[0]?.field,
    errors: faults.length > 1 ? faults : undefined,
  });
}

/** A call whose fields are all optional needs no body, so an empty one is an empty object. */
export function jsonOf(bytes: Buffer): unknown {
  if (!isUtf8(bytes)) throw new Problem(400, 'the body is not UTF-8 text');
  const text = withoutBom(bytes).toString();
  try {
    return text.trim() === '' ? {} : JSON.parse(text);
  } catch (error) {
    throw new Problem(400, `the body is not JSON: ${messageOf(error)}`);
  }
}
