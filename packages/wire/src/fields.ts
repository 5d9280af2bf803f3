import { idFault, nameFault } from '@hookline/core';
import { z } from 'zod';

/** A string that `faultOf` finds nothing wrong with. */
export const checkedText = (faultOf: (text: string) => string | undefined) =>
  z.string().superRefine((text, context) => {
    const message = faultOf(text);
    if (message) context.addIssue({ code: 'custom', message });
  });

export const Name = checkedText(nameFault);
export const EventId = checkedText(idFault);
export const Description = z.string().max(1000);
export const DryRun = z.boolean().default(false).describe('Only count, and change nothing.');

export const Pattern = checkedText(
  (text) =>
    nameFault(text) ??
    (/^(\*|[^*]*(\.\*)?)$/.test(text) ? undefined : 'must be "*", an exact type, or a prefix such as "sms.*"'),
);

/** A whole number in a query string. */
export const queryInteger = (min: number, max = Number.MAX_SAFE_INTEGER) =>
  z.preprocess(
    (given: number | string) => (typeof given === 'string' && /^-?\d+$/.test(given) ? Number(given) : given),
    z.int().min(min).max(max),
  );

export const QueryFlag = z.union([z.boolean(), z.stringbool()], 'must be true or false');

/** One value, several with commas between, or an array, in any letter case. */
export function oneOrSeveral<const Value extends string>(values: readonly Value[]) {
  const known = new Map(values.map((value) => [value.toLowerCase(), value]));
  return z
    .union([z.string(), z.array(z.string()).min(1)], 'must be a string, or an array of strings')
    .transform((given, context) =>
      [given]
        .flat()
        .flatMap((text) => text.split(','))
        .map((text) => {
          const value = known.get(text.trim().toLowerCase());
          if (!value) context.addIssue({ code: 'custom', message: `must be one of ${values.join(', ')}` });
          return value as Value;
        }),
    )
    .describe(`One or several of ${values.map((value) => `\`${value}\``).join(', ')}.`);
}

export const MAX_PAGE_SIZE = 1000;

export const paging = {
  limit: queryInteger(1, MAX_PAGE_SIZE).default(50),
  cursor: z.string().max(2000).optional().describe('The `nextCursor` of the page before.'),
};
export const PageQuery = z.strictObject(paging);

export const pageOf = <Row extends z.ZodType>(row: Row) =>
  z.object({ data: z.array(row), nextCursor: z.string().nullable() });
export interface Page<Row> {
  data: Row[];
  nextCursor: string | null;
}

export const Problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    detail: z.string().describe('What is wrong, in a sentence.'),
    field: z.string().optional().describe('The field at fault, such as `url` or `headers.X-Shop`.'),
    line: z.number().optional().describe('The line at fault in an NDJSON request, from 1.'),
    errors: z
      .array(z.object({ detail: z.string(), field: z.string().optional(), line: z.number().optional() }))
      .optional()
      .describe('Each fault, when there are several.'),
  })
  .meta({ id: 'Problem' });
export type Problem = z.infer<typeof Problem>;
