import { readFileSync } from 'node:fs';
import { startReceiver } from './receiver.ts';

const fixtures = JSON.parse(readFileSync('packages/formats/src/fixtures/confluent.json', 'utf8'));

/** A record that Confluent's Python serializers wrote, with its schema named in a `prefix` or in a `header`. */
export function confluentRecord(name: string, place = 'prefix') {
  const { value, headers } = fixtures.records[`${name} ${place}`];
  const bytes = (base64) => Buffer.from(base64, 'base64');
  return {
    value: bytes(value),
    headers: Object.fromEntries(Object.entries(headers).map(([header, text]) => [header, bytes(text)])),
  };
}

/** The bytes behind the prefix that names a schema. */
export function framed(id: number, ...payload: (Buffer | number[])[]) {
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(id, 1);
  return Buffer.concat([prefix, ...payload.map((part) => Buffer.from(part))]);
}

/** The look-ups of Confluent's REST API, over the schemas of those records. `credentials` are `user:password`. */
export async function startSchemaRegistry({ credentials = '' } = {}) {
  const schemas = [...fixtures.schemas];
  const answer = (status, body) => ({ status, body: JSON.stringify(body) });

  function lookUp({ path, headers }) {
    if (credentials && headers.authorization !== `Basic ${btoa(credentials)}`) return answer(401, { error_code: 401 });
    const [root, kind, id, version] = path.split('?')[0].slice(1).split('/').map(decodeURIComponent);
    if (root !== 'schemas' && root !== 'subjects') return answer(404, { error_code: 404 });
    const found = schemas.find((one) =>
      root === 'subjects'
        ? one.subject === kind && one.version === Number(version)
        : String(one[kind.slice(0, -1)]) === id,
    );
    return found ? answer(200, found) : answer(404, { error_code: root === 'subjects' ? 40401 : 40403 });
  }

  const server = await startReceiver(lookUp);
  return {
    url: server.origin,
    requests: server.requests,
    /** Adds `{ schema, schemaType?, references?, subject? }`, and gives its id. */
    register(schema) {
      const id = 1000 + schemas.length;
      schemas.push({ id, version: 1, ...schema });
      return id;
    },
    /** Answers every request so, until `recover`. */
    fail: (reply = 503) => server.answer(reply),
    recover: () => server.answer(lookUp),
    close: server.close,
  };
}
