import { systemClock } from '@hookline/core';
import { eventually } from '@hookline/testkit/eventually';
import { confluentRecord, framed, startSchemaRegistry } from '@hookline/testkit/schema-registry';
import fc from 'fast-check';
import { createDecoder, VALUE_SCHEMA_HEADER } from './index.ts';

const BIG = '"9007199254740993"';
const LINE = '{"sku":"x","quantity":2}';
const EXPECTED = {
  avro: `{"order_id":${BIG},"extremes":["-9223372036854775808","9223372036854775807","-1","0"],
    "merchant":{"id":"42","name":"ሰላም 🌍"},"total":"12345678901234567890.50","refund":"-0.0500",
    "placed_at":"2026-01-05T10:00:00.123456Z","born_at":"1969-12-31T23:59:59.999Z","local":"2026-01-05T10:00:00.000",
    "due":"2026-02-28","opens":"08:30:00.005","trace":"00000000-0000-0000-0000-000000000001","state":"PAID",
    "token":"AP/+","weight":0.1,"ratio":"NaN","gift":true,"note":null,"either":${BIG},"tags":{"__proto__":"a\\"b"}}`,
  json: '{"order_id":9007199254740993,"merchant":{"id":42}}',
  protobuf: `{"counts":{"a":${BIG}},"order_id":${BIG},"largest":"18446744073709551615",
    "smallest":"-9223372036854775808","merchant":{"id":"42","display_name":"ሰላም 🌍"},"state":"PAID",
    "lines":[${LINE},{"sku":"","quantity":0}],"token":"AP/+","weight":0.1,
    "placed_at":"2026-01-05T10:00:00.123456789Z","late_by":"-1.500s","points":${BIG},
    "extra":{"list":[1.5,null,"s",true,{}]},"total":"-10.50","fee":{"currency_code":"KES","units":"3","nanos":0},
    "due":"2026-02-28","by_id":{"-9007199254740993":{"sku":"y","quantity":0}},"note":"","account":0}`,
  'protobuf-empty': `{"counts":{},"order_id":"0","largest":"0","smallest":"0","state":"NEW","lines":[],"token":"",
    "weight":0,"by_id":{}}`,
  'protobuf-nested': LINE,
  'protobuf-event': `{"id":"evt_p","event":"order.created","data":{"id":${BIG},"display_name":""}}`,
};

let registry: Awaited<ReturnType<typeof startSchemaRegistry>>;
beforeAll(async () => {
  registry = await startSchemaRegistry({ credentials: 'us@er:p:ss' });
});
afterEach(() => registry.recover());
afterAll(() => registry.close());

function decoder(settings = {}) {
  const access = { url: registry.url, username: 'us@er', password: 'p:ss', ...settings };
  const decode = createDecoder({ registry: access, clock: systemClock, maxBytes: 10_000 });
  return ({ value, headers = {}, writtenAt = 0 }) => decode(value, headers[VALUE_SCHEMA_HEADER], writtenAt);
}
const decodeWith = async (schema, ...payload) =>
  String(await decoder()({ value: framed(registry.register(schema), ...payload) }));
const avro = (schema) => ({ schema: JSON.stringify(schema) });
const proto = (text, references = []) => ({ schemaType: 'PROTOBUF', schema: text, references });

describe.each(['prefix', 'header'])("Confluent's records with the schema named in a %s", (place) => {
  test.each(Object.keys(EXPECTED))('%s loses no digit', async (name) => {
    expect(String(await decoder()(confluentRecord(name, place)))).toBe(EXPECTED[name].replace(/\n +/g, ''));
  });
});

test('a schema is fetched once, and then nothing waits, even while the registry is down', async () => {
  const decode = decoder({ url: `${registry.url.replace('//', '//us%40er:p%3Ass@')}/`, username: undefined });
  const before = registry.requests.length;
  const [first] = await Promise.all([decode(confluentRecord('json')), decode(confluentRecord('json'))]);
  registry.fail();
  expect(decode(confluentRecord('json'))).toEqual(first);
  expect(registry.requests.length - before).toBe(1);
});

test.each([500, 429, 403, 404, { body: '<html>' }])(
  'the answer %j is a wait, never an invalid record',
  async (reply) => {
    const decode = decoder();
    registry.fail(reply);
    await expect(decode(confluentRecord('avro'))).rejects.toThrow('the schema registry at');
    registry.recover();
    expect(Buffer.isBuffer(await decode(confluentRecord('avro')))).toBe(true);
  },
);

test('wrong credentials, a wrong path and a closed port are waits that name their cause', async () => {
  const closed = await startSchemaRegistry();
  await closed.close();
  const record = confluentRecord('avro');
  await expect(decoder({ password: 'no' })(record)).rejects.toThrow("refused Hookline's credentials (401)");
  await expect(decoder({ url: `${registry.url}/wrong` })(record)).rejects.toThrow('answered 404');
  await expect(decoder({ url: closed.url.replace('//', '//a:secret@') })(record)).rejects.toThrow(
    `the schema registry at ${closed.url} cannot be reached: ECONNREFUSED`,
  );
});

test('an unknown schema makes a record invalid, unless it shows up just after the record was written', async () => {
  const decode = decoder();
  const next = registry.register(avro('null')) + 1;
  expect(await decode({ value: framed(next, [2]) })).toContain(`names schema ${next}, which is not in the registry`);
  const before = registry.requests.length;
  const fresh = decode({ value: framed(next, [2]), writtenAt: Date.now() + 2500 });
  await eventually(() => registry.requests.length > before);
  registry.register(avro('int'));
  expect(String(await fresh)).toBe('1');
});

test('bytes that name no schema pass, and those that name one need a registry', () => {
  const decode = createDecoder({ clock: systemClock, maxBytes: 100 });
  expect(decode(Buffer.from('{}'), undefined, 0)).toEqual(Buffer.from('{}'));
  expect(decode(framed(7), undefined, 0)).toContain('HOOKLINE_SCHEMA_REGISTRY_URL');
  for (const bytes of [Buffer.from([0, 0]), framed(2 ** 31)])
    expect(decode(bytes, undefined, 0)).toContain('wire format');
});

const chain = { type: 'record', name: 'Link', fields: [{ name: 'next', type: ['null', 'Link'], default: 'bad' }] };
test.each([
  ['over the limit', avro({ type: 'array', items: 'null' }), [0xfe, 0xff, 0xff, 0xff, 0x0f]],
  ['nested more than 100 deep', avro(chain), Array(200).fill(2)],
  ['left over', avro('int'), [2, 2]],
  ['past the end', avro('string'), [8, 65]],
  ['past the end', proto('syntax = "proto3"; message A { string s = 1; }'), [0, 0x0a, 5, 65]],
  ['name no message', proto('syntax = "proto3"; message A {}'), [2, 2]],
  ['cannot be read as AVRO', avro('Unknown'), []],
  ['does not read', { schemaType: 'XML', schema: '' }, []],
  ['refers to one that is not', { ...avro('A'), references: [{ name: 'A', subject: 'gone', version: 1 }] }, []],
])('a record that can never be decoded says why: %s', async (words, schema, payload) => {
  expect(await decodeWith(schema, payload)).toContain(words);
});

test.each([
  [chain, [2, 0], '{"next":{"next":null}}'],
  [{ type: 'array', items: 'int' }, [3, 4, 2, 4, 2, 6, 0], '[1,2,3]'],
  [{ type: 'long', logicalType: 'timestamp-millis' }, [0xfe, ...Array(8).fill(0xff), 1], '"9223372036854775807"'],
  [{ type: 'string', logicalType: 'date' }, [2, 65], '"A"'],
  [{ type: 'int', logicalType: 'unheard-of' }, [2], '1'],
  ['bytes', [0, 0xff, 0xfe], '"AP/+"'],
])('Avro %j is rendered', async (schema, payload, json) => {
  expect(await decodeWith(avro(schema), payload)).toBe(json);
});

test('Protobuf as a registry prints it from descriptors, with options and references that share a reference', async () => {
  const file = (subject, imports, body) => {
    const text = `syntax = "proto2"; package p; ${imports.map((name) => `import "${name}";`).join('')} ${body}`;
    const references = imports
      .filter((name) => !name.includes('/'))
      .map((name) => ({ name, subject: name, version: 1 }));
    return { ...proto(text, references), subject };
  };
  const extension = 'extend google.protobuf.FieldOptions { optional bool secret = 50000; }';
  registry.register(file('base', ['google/protobuf/descriptor.proto'], `${extension} enum E { Z = 0; }`));
  registry.register(file('left', ['base'], 'message Left {}'));
  const body = `message A {
    repeated .p.A.TagsEntry tags = 1 [(secret) = true];
    optional E e = 2 [(confluent.field_meta) = { tags: ["PII"] }];
    optional int32 unset = 3 [default = 7];
    message TagsEntry { option map_entry = true; optional int32 key = 1; optional string value = 2; } }`;
  const schema = file('a', ['left', 'base', 'confluent/meta.proto'], body);
  expect(await decodeWith(schema, [0, 0x0a, 5, 0x08, 1, 0x12, 1, 65, 0x10, 0])).toBe('{"tags":{"1":"A"},"e":"Z"}');
});

test.each(['avro', 'protobuf'])('a damaged %s record gives valid JSON or a reason', async (name) => {
  const decode = decoder();
  const { value } = confluentRecord(name);
  await decode({ value });
  const place = fc.integer({ min: 5, max: value.length });
  fc.assert(
    fc.property(place, fc.uint8Array({ maxLength: 6 }), fc.nat(6), (at, inserted, removed) => {
      const decoded = decode({ value: Buffer.concat([value.subarray(0, at), inserted, value.subarray(at + removed)]) });
      if (typeof decoded === 'string') expect(decoded).toContain('cannot be decoded');
      else expect(() => JSON.parse(decoded)).not.toThrow();
    }),
    { seed: 1, numRuns: 2000 },
  );
});
