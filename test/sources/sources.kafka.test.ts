import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { stockClient, withAdmin } from '@hookline/testkit/kafka/admin';
import { sharedBroker } from '@hookline/testkit/kafka/test-log';
import { type Receiver, startReceiver } from '@hookline/testkit/receiver';
import { confluentRecord, framed, startSchemaRegistry } from '@hookline/testkit/schema-registry';
import kafkajs from 'kafkajs';

const run = randomBytes(4).toString('hex');
const topicOf = (name) => `theirs-${run}.${name}`;
const folder = mkdtempSync(join(tmpdir(), 'hookline-sources-'));
const file = join(folder, 'sources.json');
const producer = stockClient(sharedBroker()).producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
const CUT_OVER = Date.now() - 60_000;

/** Each source's events have its name as their type. */
const mappings = {
  orders: { tenant: { pointer: '/merchant/id' }, id: { header: 'ce_id' } },
  all: { start: 'earliest' },
  since: { start: new Date(CUT_OVER).toISOString() },
  late: {},
  typed: { tenant: { pointer: '/merchant/id' } },
  wrong: { tenant: { pointer: '/shop' } },
};
function saveSources() {
  const sources = Object.entries(mappings).map(([name, more]) => ({ topic: topicOf(name), event: name, ...more }));
  writeFileSync(file, JSON.stringify(sources));
}
const create = (...names) =>
  withAdmin(sharedBroker(), (admin) =>
    admin.createTopics({ topics: names.map((name) => ({ topic: topicOf(name), numPartitions: 2 })) }),
  );
const produce = (name, ...messages) => producer.send({ topic: topicOf(name), messages });

let hookline: Awaited<ReturnType<typeof startHookline>>;
let registry: Awaited<ReturnType<typeof startSchemaRegistry>>;
let receiver: Receiver;

const bodiesOf = (type) =>
  receiver.requests.map(({ body }) => String(body)).filter((body) => JSON.parse(body).event === type);
const arrived = (type, count) => eventually(() => bodiesOf(type).length >= count && bodiesOf(type));
const dataOf = async (type, count) => (await arrived(type, count)).map((body) => JSON.parse(body).data);
const gaugeIs = (name, value) =>
  eventually(async () =>
    (await hookline.api.get('/metrics')).includes(`hookline_source_up{topic="${topicOf(name)}"} ${value}`),
  );
const invalidOf = (name, count) =>
  eventually(async () => {
    const rows = await hookline.api.all(`invalid?topic=${topicOf(name)}`);
    return rows.length >= count && rows;
  });

beforeAll(async () => {
  [receiver, registry] = await Promise.all([startReceiver(), startSchemaRegistry({ credentials: 'key:secret' })]);
  await Promise.all([producer.connect(), create('orders', 'all', 'since', 'typed', 'wrong', 'added')]);
  await produce('orders', { partition: 0, value: '{"merchant":{"id":42},"past":true}' });
  await produce('all', { value: '"past"' });
  await produce('since', ...[-1, 0].map((ms) => ({ partition: 0, value: `${ms}`, timestamp: `${CUT_OVER + ms}` })));
  const HOOKLINE_SCHEMA_REGISTRY_URL = registry.url.replace('//', '//key:secret@');
  hookline = await startHookline({ log: 'kafka', env: { HOOKLINE_SCHEMA_REGISTRY_URL } });
  for (const tenant of ['default', '42']) await hookline.api.post('webhooks', { url: receiver.url(), tenant });
  saveSources();
  await hookline.restart({ env: { HOOKLINE_SOURCES: file } });
}, 120_000);

afterAll(async () => {
  await Promise.all([hookline?.close(), producer.disconnect(), receiver.close(), registry.close()]);
  rmSync(folder, { recursive: true });
});

test("a new source sends what is written from now on, byte for byte, and none of the topic's past", async () => {
  const value = '{"merchant":{"id":42}, "n":9007199254740993,"p":10.50}';
  await produce('orders', { partition: 0, value, headers: { ce_id: 'order-1' } });
  expect(await arrived('orders', 1)).toEqual([`{"id":"order-1","event":"orders","tenant":"42","data":${value}}`]);
});

test('the past is sent when it is asked for, whole or from a time', async () => {
  expect(await dataOf('all', 1)).toEqual(['past']);
  expect(await dataOf('since', 1)).toEqual([0]);
});

test('a missing topic is not created, and is read from its first record once it is there', async () => {
  await gaugeIs('late', 0);
  expect(hookline.output()).toContain(`no topic ${topicOf('late')}`);
  expect(await withAdmin(sharedBroker(), (admin) => admin.listTopics())).not.toContain(topicOf('late'));
  await create('late');
  await produce('late', { value: '"first"' });
  expect(await dataOf('late', 1)).toEqual(['first']);
  await gaugeIs('late', 1);
});

test('while the registry is down its records wait and other sources flow; then every format arrives', async () => {
  registry.fail();
  const records = ['avro', 'protobuf', 'json'].flatMap((name) => [
    confluentRecord(name),
    confluentRecord(name, 'header'),
  ]);
  await produce('typed', ...records);
  await gaugeIs('typed', 0);
  await produce('all', { value: '"meanwhile"' });
  await arrived('all', 2);
  expect((await hookline.api.request('GET', '/readyz')).status).toBe(200);
  registry.recover();
  for (const body of await arrived('typed', 6)) expect(body).toMatch(/"order_id":"?9007199254740993/);
  expect(await invalidOf('typed', 0)).toEqual([]);
  expect(hookline.output()).not.toContain('key:secret');
});

test('a record that can never be decoded is invalid, and its partition moves on', async () => {
  const values = [framed(999), confluentRecord('avro').value.subarray(0, 20), null, confluentRecord('json').value];
  await produce('typed', ...values.map((value) => ({ partition: 0, value })));
  await arrived('typed', 7);
  const reasons = (await invalidOf('typed', 3)).map(({ reason }) => reason).reverse();
  expect(reasons).toEqual(
    ['not in the registry', 'cannot be decoded', 'tombstone'].map((words) => expect.stringContaining(words)),
  );
});

test('the events topic takes Avro and Protobuf too', async () => {
  const messages = [confluentRecord('avro-event'), confluentRecord('protobuf-event', 'header')];
  await producer.send({ topic: hookline.topics.events, messages });
  for (const body of await arrived('order.created', 2)) expect(body).toContain('"9007199254740993"');
});

test('invalid records are published again once the mapping is corrected', async () => {
  await produce('wrong', confluentRecord('avro'));
  expect((await invalidOf('wrong', 1))[0].reason).toBe('"tenant", from /shop in the value, is missing');
  mappings.wrong.tenant.pointer = '/merchant/id';
  saveSources();
  await hookline.restart();
  expect(await hookline.api.post('invalid/republish', { topic: topicOf('wrong') })).toMatchObject({ published: 1 });
  expect(JSON.parse((await arrived('wrong', 1))[0])).toMatchObject({ tenant: '42', data: { state: 'PAID' } });
});

test('a kill before the first commit misses nothing that was written after the source was first seen', async () => {
  await produce('added', { partition: 0, value: '"past"' });
  mappings.added = {};
  saveSources();
  await hookline.restart();
  await hookline.kill();
  await produce('added', { partition: 0, value: '"while down"' });
  await hookline.restart();
  expect(await dataOf('added', 1)).toEqual(['while down']);
});
