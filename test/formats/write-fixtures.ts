// After a change of format, and a build: `npx tsx test/formats/write-fixtures.ts NAME`. Earlier fixtures stay as they are.

import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { startKafka } from '@hookline/testkit/kafka/start-kafka';
import { openTestLog } from '@hookline/testkit/kafka/test-log';
import { startReceiver } from '@hookline/testkit/receiver';
import { DATA, FIXTURES, SECRET, SETTINGS } from './stored.ts';

const folder = resolve(FIXTURES, process.argv[2]);
mkdirSync(folder);
const receiver = await startReceiver(({ headers }) => (headers['webhook-id'] === 'retrying' ? 500 : 200));

/** Leaves an event in each state, named for it, and stops the program. */
async function play(hookline, publishInvalid) {
  const { api } = hookline;
  const publish = async (id, status) => {
    await api.publish([`{"id":"${id}","event":"${id}","data":${DATA}}`]);
    await eventually(async () => (await api.get(`deliveries?eventId=${id}`)).data[0]?.status === status);
  };
  const webhook = { id: 'wh_stored', url: receiver.url(), secret: SECRET, headers: { 'x-token': 'open-sesame' } };
  await api.post('webhooks', { ...webhook, enabled: false });
  await api.post('keys', { scope: 'read', description: 'an analyst' });
  await publish('cancelled', 'undelivered');
  await api.post('cancellations', { filter: { event: 'cancelled' } });
  await eventually(async () => (await api.get('cancellations')).data[0].state === 'done');
  await publish('undelivered', 'undelivered');
  await api.patch('webhooks/wh_stored', { enabled: true });
  await publish('delivered', 'delivered');
  await api.publish([`{"id":"unmatched","event":"a","tenant":"nobody","data":${DATA}}`]);
  await publishInvalid?.();
  await publish('retrying', 'retrying');
  await api.post('holds', { event: 'pending' });
  await publish('pending', 'pending');
  await hookline.stop();
}

const embedded = await startHookline({ env: SETTINGS });
await play(embedded);
const anonymous = ['--owner=0', '--group=0', '--exclude=lock', '--exclude=status'];
execFileSync('tar', ['-czf', join(folder, 'data.tar.gz'), ...anonymous, '-C', embedded.dataDir, '.']);
await embedded.close();

const kafka = await startKafka();
const log = await openTestLog({ brokers: kafka.brokers });
const env = { ...SETTINGS, HOOKLINE_KAFKA_BROKERS: kafka.brokers.join(), HOOKLINE_PARTITIONS: '2' };
const onKafka = await startHookline({ log: 'kafka', env });
const { topics } = onKafka;
await play(onKafka, () => log.append([{ topic: topics.events, partition: 0, value: Buffer.from('{"id":"invalid"}') }]));

// What a new log needs in order to carry on: all of these topics, and what still waits in the others.
const lines = [];
const base64 = (bytes) => bytes?.toString('base64') ?? null;
for (const topic of [topics.config, topics.attempts, topics.dlq, topics.invalid, topics.wait, topics.retry(10_000)]) {
  const committed = await log.committed(topics.group('scheduler'), topic);
  for (const { partition, start, end } of await log.ranges(topic)) {
    for await (const { records } of log.read({ topic, partition }, committed[partition] ?? start, end)) {
      for (const { key, value, headers } of records) {
        const texts = Object.fromEntries(Object.entries(headers).map(([name, bytes]) => [name, String(bytes)]));
        lines.push(`${JSON.stringify({ topic, partition, key: base64(key), value: base64(value), headers: texts })}\n`);
      }
    }
  }
}
writeFileSync(join(folder, 'records.ndjson'), lines.join(''));
await Promise.all([onKafka.close(), log.close(), receiver.close()]);
await kafka.stop();
