import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@hookline/testkit/eventually';
import { expectFreshDocs } from '@hookline/testkit/generated-docs';
import { startHookline } from '@hookline/testkit/hookline';
import { withAdmin } from '@hookline/testkit/kafka/admin';
import { startReceiver } from '@hookline/testkit/receiver';
import { scratchFolder } from './shell.ts';

const sources = join(scratchFolder(), 'sources.json');
let scraped;

beforeAll(async () => {
  const topic = `orders${Date.now()}`;
  await withAdmin(process.env.HOOKLINE_TEST_KAFKA, (admin) =>
    admin.createTopics({ topics: [{ topic }], waitForLeaders: false }),
  );
  writeFileSync(sources, JSON.stringify([{ topic, event: 'order' }]));
  const receiver = await startReceiver(({ headers }) => (headers['webhook-id'] === 'good' ? 200 : 500));
  const hookline = await startHookline({
    log: 'kafka',
    env: { HOOKLINE_SOURCES: sources, HOOKLINE_RETRY_SCHEDULE: '100ms' },
  });
  try {
    await hookline.api.post('webhooks', { url: receiver.url() });
    await hookline.api.publish(['good', 'bad'].map((id) => ({ id, event: 'a', data: 1 })));
    await eventually(async () => (await hookline.api.all('dlq')).length === 1);
    scraped = await hookline.api.get('/metrics');
  } finally {
    await Promise.all([hookline.close(), receiver.close()]);
  }
});

test('the metrics count what happened', () => {
  expect(scraped.split('\n')).toEqual(
    expect.arrayContaining([
      'hookline_events_total{result="routed"} 2',
      'hookline_attempts_total{outcome="delivered",code=""} 1',
      'hookline_attempts_total{outcome="retry",code="WEBHOOK_REJECTED"} 1',
      'hookline_attempts_total{outcome="exhausted",code="WEBHOOK_REJECTED"} 1',
      'hookline_dead_letters_total{code="WEBHOOK_EXHAUSTED"} 1',
      'hookline_first_attempt_wait_seconds_count 2',
      'hookline_retry_lateness_seconds_count 1',
    ]),
  );
});

test.each(['deploy/prometheus/alerts.yml', 'deploy/grafana/dashboards/hookline.json'])(
  '%s names only metrics that exist',
  (path) => {
    for (const name of readFileSync(path, 'utf8').match(/hookline_\w+/g))
      expect(scraped).toMatch(new RegExp(`^${name}[ {]`, 'm'));
  },
);

test('the manual lists every metric', () => {
  const rows = [...scraped.matchAll(/^# HELP (hookline_\w+) (.*)\n# TYPE \w+ (\w+)\n(?:hookline_\w+{(.*)})?/gm)].map(
    ([, name, help, type, labels = '']) => {
      const names = (labels.match(/\w+(?==")/g) ?? []).filter((label) => label !== 'le');
      return `| \`${name}\` | ${type} | ${names.join(', ')} | ${help} |`;
    },
  );
  expectFreshDocs(
    'docs/metrics.md',
    ['| metric | type | labels | meaning |', '|---|---|---|---|', ...rows.sort()].join('\n'),
  );
});
