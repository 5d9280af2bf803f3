import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { startHookline } from '@hookline/testkit/hookline';
import { startKafka } from '@hookline/testkit/kafka/start-kafka';
import { runJava } from '@hookline/testkit/kafka/tools';
import { startReceiver } from '@hookline/testkit/receiver';
import { run, scratchFolder } from './shell.ts';

const cwd = scratchFolder();
const running = [];
afterAll(() => Promise.all(running.map((stop) => stop())));

test("the manual's producer snippets all publish", async () => {
  const installed = run('python3', ['-m', 'venv', 'venv'], { cwd }).then(() =>
    run('venv/bin/pip', ['install', 'confluent-kafka'], { cwd }),
  );
  const kafka = await startKafka();
  running.push(kafka.stop);
  const hookline = await startHookline({
    log: 'kafka',
    env: { HOOKLINE_KAFKA_BROKERS: kafka.brokers.join(), HOOKLINE_TOPIC_PREFIX: 'hookline' },
  });
  const receiver = await startReceiver();
  running.push(hookline.close, receiver.close);
  await hookline.api.post('webhooks', { tenant: 'acme', url: receiver.url() });

  const page = readFileSync('docs/producing.md', 'utf8')
    .replaceAll('127.0.0.1:9092', kafka.brokers[0])
    .replaceAll('http://127.0.0.1:8420', hookline.url);
  const saved = (language, name) => {
    const blocks = [...page.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))];
    writeFileSync(join(cwd, name), blocks.map(([, code]) => code).join(''));
    return join(cwd, name);
  };
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
  await installed;
  await run('sh', ['-e', saved('sh', 'publish.sh')], { env: { KEY: hookline.key } });
  await run('node', [saved('js', 'publish.mjs')]);
  await run('venv/bin/python', [saved('python', 'publish.py')], { cwd });
  await runJava(saved('java', 'Publish.java'), []);

  const ids = (await receiver.waitFor(5)).map(({ headers }) => headers['webhook-id']);
  expect(ids).toEqual(expect.arrayContaining(['evt_1', 'evt_2', 'evt_3', 'evt_4']));
}, 180_000);
