import { expectFreshDocs } from '@hookline/testkit/generated-docs';
import { openApiDocument } from './openapi.ts';

const document = JSON.parse(JSON.stringify(openApiDocument('1.0.0')));
const { schemas } = document.components;
const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ ...operation, call: `${method.toUpperCase()} ${path}` })),
);

const code = (text) => `\`${text}\``;
const nameOf = ({ $ref }) => $ref.split('/').pop();
const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function typeOf(schema) {
  if (schema.$ref) return `[${nameOf(schema)}](#${nameOf(schema).toLowerCase()})`;
  if (schema.anyOf ?? schema.oneOf) return [...new Set((schema.anyOf ?? schema.oneOf).map(typeOf))].join(' or ');
  if (schema.enum ?? 'const' in schema) return (schema.enum ?? [schema.const]).map(code).join(', ');
  if (schema.type === 'array') return `array of ${typeOf(schema.items)}`;
  if (schema.properties) return `{ ${Object.keys(schema.properties).map(code).join(', ')} }`;
  return schema.format === 'date-time' ? 'time' : [schema.type].flat().join(' or ') || 'any';
}

function notesOn(schema, required) {
  const { minimum, maximum } = schema;
  const bounds = maximum < Number.MAX_SAFE_INTEGER && `${minimum} to ${maximum}.`;
  const fallback = schema.default && `Default: ${code(schema.default)}.`;
  return [required && 'Required.', schema.description, bounds, fallback].filter(Boolean).join(' ');
}

const rowsOf = ({ properties = {}, required = [] }, isInput) =>
  Object.entries(properties)
    .filter(([, schema]) => !schema.readOnly)
    .map(([name, schema]) => [code(name), typeOf(schema), notesOn(schema, isInput && required.includes(name))]);

function answerOf([status, { content = {} }]) {
  const [[type, { schema } = {}] = []] = Object.entries(content);
  if (!schema) return status;
  const page = schema.properties?.nextCursor && `a page of ${typeOf(schema.properties.data.items)}`;
  return `${status} with ${page || (type.endsWith('/json') ? typeOf(schema) : Object.keys(content).map(code).join(' or '))}`;
}

/** A table that an earlier call has shown is referred to, not repeated. */
function describeCall({ call, summary, parameters = [], requestBody, responses, 'x-scopes': scopes }, shown) {
  const query = parameters
    .filter((parameter) => parameter.in === 'query' && !['limit', 'cursor'].includes(parameter.name))
    .map(({ name, schema, required }) => [code(name), typeOf(schema), notesOn(schema, required)]);
  const body = rowsOf(Object.values(requestBody?.content ?? {})[0]?.schema ?? {}, true);
  const tables = Object.entries({ parameter: query, field: body }).flatMap(([kind, rows]) => {
    const text = table([kind, 'type', 'notes'], rows);
    if (rows.length > 4 && shown.has(text)) return `It takes the ${kind}s of ${code(shown.get(text))}.`;
    shown.set(text, call);
    return rows.length > 0 ? text : [];
  });
  const answers = Object.entries(responses).filter(([status]) => status !== 'default');
  const who = scopes ? `Scopes: ${scopes.map(code).join(', ')}.` : 'Needs no key.';
  return [
    `### ${code(call)}`,
    `${summary}. ${who} Answers ${answers.reverse().map(answerOf).join(', or ')}.`,
    ...tables,
  ];
}

test('docs/api.md says what the OpenAPI document says', () => {
  const shown = new Map();
  const calls = document.tags.flatMap(({ name }) => [
    `## ${name}`,
    ...operations.filter(({ tags }) => tags.includes(name)).flatMap((operation) => describeCall(operation, shown)),
  ]);
  const objects = Object.keys(schemas)
    .sort()
    .flatMap((name) => [`### ${name}`, table(['field', 'type', 'notes'], rowsOf(schemas[name], false))]);
  expectFreshDocs('docs/api.md', [...calls, '## Objects', ...objects].join('\n\n'));
});

test('every reference leads to a schema, and every operation has an id of its own', () => {
  const references = JSON.stringify(document).match(/(?<="\$ref":")[^"]+/g);
  expect(new Set(references)).toEqual(new Set(Object.keys(schemas).map((name) => `#/components/schemas/${name}`)));
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
});
