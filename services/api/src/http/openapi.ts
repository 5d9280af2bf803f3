import { STATUS_CODES } from 'node:http';
import { Problem, type Route, routeGroups } from '@hookline/wire';
import { z } from 'zod';

type JsonSchema = z.core.JSONSchema.JSONSchema;

const page = (operationId: string, summary: string, type: string) => ({
  get: {
    operationId,
    summary,
    tags: ['Health'],
    security: [],
    responses: { 200: { description: 'OK', content: { [type]: {} } } },
  },
});

/** What needs no key. Every role answers the first three. */
const OPEN_PATHS = {
  '/healthz': page('getHealth', 'Answer 200 while the process runs', 'application/json'),
  '/readyz': page('getReadiness', 'Answer 200 when every part works, or 503 with each trouble', 'application/json'),
  '/metrics': page('getMetrics', 'Give metrics for Prometheus', 'text/plain'),
  '/openapi.json': page('getOpenApi', 'Give this API as an OpenAPI 3.1 document', 'application/json'),
};

/** Made from the table of routes that the server itself is built from. */
export function openApiDocument(version: string) {
  const schemas: Record<string, unknown> = {};

  /** Named schemas move to the document's components. */
  function described(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
    const text = JSON.stringify(z.toJSONSchema(z.object({ schema }), { io, override: openToNewFields(io) }));
    const { properties, $defs } = JSON.parse(text.replaceAll('"#/$defs/', '"#/components/schemas/'));
    Object.assign(schemas, $defs);
    return properties.schema;
  }

  const content = (types: readonly string[] | undefined, schema: JsonSchema) =>
    Object.fromEntries((types ?? ['application/json']).map((type) => [type, { schema }]));

  function operation(operationId: string, route: Route, tag: string) {
    const query = route.query && described(route.query, 'input');
    const body = route.body && described(route.body, 'input');
    const answers = Object.entries(route.answers).map(([status, schema]) => [
      status,
      {
        description: STATUS_CODES[status],
        content: schema ? content(route.streams, describedAnswer(schema)) : undefined,
      },
    ]);
    const problem = content(['application/problem+json'], described(Problem, 'output'));
    return {
      operationId,
      summary: route.summary,
      tags: [tag],
      'x-scopes': ['admin', ...route.scopes],
      parameters: [
        ...[...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => parameter('path', name, { type: 'string' }, true)),
        ...Object.entries(query?.properties ?? {}).map(([name, schema]) =>
          parameter('query', name, schema, query?.required?.includes(name)),
        ),
      ],
      requestBody: body && { required: body.required !== undefined, content: content(route.takes, body) },
      responses: { ...Object.fromEntries(answers), default: { description: 'A problem', content: problem } },
    };

    // What a stream gives can be sent back, so it is described as an input.
    function describedAnswer(schema: z.ZodType) {
      return described(schema, route.streams && !schema.meta()?.id ? 'input' : 'output');
    }
  }

  const paths: Record<string, object> = {};
  for (const [tag, group] of Object.entries(routeGroups)) {
    for (const [name, route] of Object.entries<Route>(group)) {
      paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(name, route, tag) };
    }
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Hookline', version, license: { name: 'MIT', identifier: 'MIT' } },
    tags: [...Object.keys(routeGroups), 'Health'].map((name) => ({ name })),
    security: [{ key: [] }],
    paths: { ...paths, ...OPEN_PATHS },
    components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } }, schemas },
  };
}

const parameter = (place: string, name: string | undefined, schema: unknown, required = false) => ({
  in: place,
  name,
  required,
  schema,
});

/** A later release may add fields to an answer, and a generated client must not refuse them. */
const openToNewFields =
  (io: 'input' | 'output') =>
  ({ jsonSchema }: { jsonSchema: JsonSchema }) => {
    if (io === 'output' && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
  };
