import { readFileSync } from 'node:fs';
import { startHookline } from '@hookline/testkit/hookline';
import { startReceiver } from '@hookline/testkit/receiver';
import { drained, openScene } from './scene.ts';

const runbook = readFileSync('docs/runbook.md', 'utf8');

let hookline;
let receiver;

beforeAll(async () => {
  receiver = await startReceiver();
  // `Retry-After` stretches this short schedule for the deliveries that must still be waiting when the operator acts.
  hookline = await startHookline({ log: 'kafka', env: { HOOKLINE_RETRY_SCHEDULE: '100ms' } });
});
afterAll(() => Promise.all([hookline?.close(), receiver.close()]));

/** Gives a function that runs the next command under a heading of the runbook, with its sample values replaced. */
function reading(heading: string, values: Record<string, string>) {
  const section = runbook.split(/^## /m).find((text) => text.startsWith(heading));
  const commands = [...section.matchAll(/^hookline (.*?)(?: +#.*)?$/gm)].map(([, command]) => command);
  const next = async (start: string) => {
    const command = commands.shift();
    expect(command).toMatch(new RegExp(`^${start}`));
    const { code, stdout, stderr } = await hookline.cli([
      ...command.split(' ').map((word) => values[word] ?? word),
      '--json',
    ]);
    if (code !== 0) throw new Error(`hookline ${command} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  };
  return Object.assign(next, { left: commands });
}

const rowsOf = (list) => list.data ?? list;

test('a customer was down: the runbook alone gets each missed event there once', async () => {
  const scene = await openScene(hookline, receiver, 200);
  const neighbour = await openScene(hookline, receiver);
  const before = await scene.publish(5);
  await Promise.all([scene.reach('delivered', 5), neighbour.outage(3)]);

  const since = new Date().toISOString();
  scene.answer(503);
  const exhausted = await scene.publish(40);
  await scene.reach('undelivered', 40);
  scene.answer({ status: 503, headers: { 'retry-after': '12' } });
  const waiting = await scene.publish(20);
  await scene.reach('retrying', 20);
  scene.answer(200);

  const run = reading('A customer was down', { wh_123: scene.webhook.id, '01:10': since });
  await run('status');
  expect(rowsOf(await run('deliveries list'))).toHaveLength(50);
  await run('webhooks test');
  expect(await run('webhooks recover .* --dry-run')).toMatchObject({ total: 60 });
  const replay = await run('webhooks recover');
  expect(replay).toMatchObject({ state: 'done', total: 60, replayed: 60, outcomes: { delivered: 60 } });
  expect(rowsOf(await run('deliveries list'))).toEqual([]);
  expect(run.left).toEqual([]);

  await drained(hookline);
  expect(scene.accepted().filter((id) => id.startsWith(scene.tenant))).toEqual([...before, ...exhausted, ...waiting]);
  expect(neighbour.accepted()).toEqual([]);
});

test('false events were published: the runbook alone keeps every one from being sent', async () => {
  const scene = await openScene(hookline, receiver);
  const values = { '10:00': new Date().toISOString(), '10:20': '', hld_123: '' };
  const run = reading('False events were published', values);
  await scene.publish(2, 'payment.succeeded');
  await scene.reach('undelivered', 2);
  scene.answer(200);

  values.hld_123 = (await run('holds create')).id;
  await scene.publish(3, 'payment.succeeded');
  await scene.reach('pending', 3);
  values['10:20'] = new Date().toISOString();
  const genuine = await scene.publish(2, 'payment.succeeded');
  expect(await run('deliveries cancel .* --dry-run')).toMatchObject({ total: 5 });
  expect(await run('deliveries cancel')).toMatchObject({ state: 'done' });
  await run('holds lift');
  expect(run.left).toEqual([]);

  expect(await scene.replay({ dlq: { from: values['10:00'] } })).toMatchObject({ replayed: 0, excluded: 2 });
  await drained(hookline);
  expect(scene.accepted()).toEqual(genuine);
  await scene.reach('cancelled', 5);
});
