import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '@hookline/core';
import { framed, startSchemaRegistry } from '@hookline/testkit/schema-registry';
import avro from 'avsc';
import protobuf from 'protobufjs';
import { kafkaPublisher, onKafka } from '../contenders/hookline.ts';
import { printTable, round } from '../rig/report.ts';
import { publishAll, withSender } from '../rig/runs.ts';
import { inTurn, makeEvents, tenants } from '../rig/workload.ts';

const record = (name, fields) => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
});
const AVRO = record('Paid', {
  id: 'string',
  event: 'string',
  tenant: 'string',
  data: record('Order', {
    order: 'string',
    customer: record('Customer', { id: 'string', name: 'string' }),
    paid: 'boolean',
    items: {
      type: 'array',
      items: record('Item', { sku: 'string', title: 'string', quantity: 'int', price: 'double' }),
    },
  }),
});
const PROTOBUF = `syntax = "proto3";
  message Paid { string id = 1; string event = 2; string tenant = 3; Order data = 4; }
  message Order { string order = 1; Customer customer = 2; bool paid = 3; repeated Item items = 4; }
  message Customer { string id = 1; string name = 2; }
  message Item { string sku = 1; string title = 2; int32 quantity = 3; double price = 4; }`;

function encoders(registry) {
  const [avroType, protobufType] = [avro.Type.forSchema(AVRO), protobuf.parse(PROTOBUF).root.lookupType('Paid')];
  const avroId = registry.register({ schema: JSON.stringify(AVRO) });
  const protobufId = registry.register({ schema: PROTOBUF, schemaType: 'PROTOBUF' });
  return {
    Avro: (body) => framed(avroId, avroType.toBuffer(JSON.parse(body))),
    Protobuf: (body) => framed(protobufId, [0], protobufType.encode(JSON.parse(body)).finish()),
  };
}

async function produceWithKcat({ address }, topic, codec, events) {
  const kcat = spawn('kcat', ['-P', '-b', address, '-t', topic, '-z', codec], {
    stdio: ['pipe', 'inherit', 'inherit'],
  });
  for (const { body } of events) if (!kcat.stdin.write(`${body}\n`)) await once(kcat.stdin, 'drain');
  kcat.stdin.end();
  const [status] = await once(kcat, 'exit');
  if (status !== 0) throw new Error(`kcat ended with ${status}`);
}

/**
 * The topic is filled while Hookline is stopped, so that the producer's encoding does not take its cores. The rate is
 * that of the last nine tenths of the arrivals.
 */
export async function sources(rig) {
  const all = tenants('t', 100);
  const count = rig.scaled(300_000);
  const [kafka, registry] = [await rig.kafka(), await startSchemaRegistry()];
  const cases = [
    { name: 'hookline.events', codec: 'none', isSource: false },
    { name: 'a JSON source', codec: 'none' },
    ...Object.entries(encoders(registry)).map(([name, encode]) => ({ name, encode })),
    ...['gzip', 'snappy', 'lz4', 'zstd'].map((codec) => ({ name: `JSON in ${codec}`, codec })),
  ];
  const rows = [];
  for (const { name, codec, encode, isSource = true } of cases.filter(({ name }) => rig.wants(name))) {
    const source = `source-${Date.now()}`;
    const limits = { retention: { ms: DAY }, minRetentionMs: 0, maxRecordBytes: 2 ** 21, minRecordBytes: 0 };
    await kafka.log.ensureTopics([{ name: source, partitions: 6, ...limits }]);
    const file = join(rig.dir, 'sources.json');
    const mapping = Object.fromEntries(['id', 'event', 'tenant'].map((field) => [field, { pointer: `/${field}` }]));
    writeFileSync(file, JSON.stringify([{ topic: source, ...mapping }]));
    const contender = onKafka.with({
      HOOKLINE_SOURCES: file,
      HOOKLINE_SCHEMA_REGISTRY_URL: encode ? registry.url : '',
    });

    await withSender(rig, contender, all, async ({ server }) => {
      await server.stop();
      const topic = isSource ? source : server.topics.events;
      const events = makeEvents(await rig.receiver.begin(count), count, inTurn(all));
      if (codec) await produceWithKcat(kafka, topic, codec, events);
      else
        await publishAll(
          await kafkaPublisher(kafka, topic),
          events.map(({ body }) => ({ body: encode(body) })),
        );
      await server.restart();
      await rig.receiver.waitFor(count);
      const times = (await rig.receiver.arrivals()).firstAt.sort().subarray(Math.floor(count / 10));
      const perSecond = round((1000 * times.length) / (times.at(-1) - times[0]));
      rows.push({
        records: name,
        'a second': perSecond,
        share: round(perSecond / (rows[0]?.['a second'] ?? perSecond), 2),
      });
    });
  }
  await registry.close();
  printTable('Reading other topics and formats', rows);
}
