import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HOUR } from '@hookline/core';
import { attemptFact, deliveryOf, eventFact } from '@hookline/testkit/clickhouse-facts';
import { openHistory } from '../index.ts';
import { PUBLIC_VIEWS } from '../schema/views.ts';
import { WORKED_QUERIES } from '../worked-queries.ts';

const createdAt = Date.now() - HOUR;
let dir, history;
beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'hookline-sql-'));
  await writeFile(join(dir, 'private.txt'), '1');
  history = await openHistory({ dir: join(dir, 'history') });
  const events = ['wh_a', 'wh_a', undefined].map((webhook, n) =>
    eventFact({ id: `e${n}`, createdAt, data: { total: n }, webhookIds: webhook ? [webhook] : [] }),
  );
  const second = attemptFact(deliveryOf(events[0]), 'delivered', 30_000);
  second.attempt.number = 2;
  const facts = [
    ...events,
    attemptFact(deliveryOf(events[0]), 'retrying', 25),
    second,
    attemptFact(deliveryOf(events[1]), 'gone', 25),
  ];
  for (const _ of [1, 2]) await history.record(facts);
});
afterAll(async () => {
  await history.close();
  await rm(dir, { recursive: true });
});

const manual = () => readFile(join(__dirname, '../../../../docs/sql.md'), 'utf8');

test('the worked queries are in the manual and give the right answers', async () => {
  const answers = [];
  for (const { title, sql } of WORKED_QUERIES) {
    expect(await manual()).toContain(`### ${title}\n\n\`\`\`sql\n${sql}\n\`\`\``);
    answers.push((await history.sql(sql)).data);
  }
  expect(answers).toMatchObject([
    [{ day: new Date(createdAt).toISOString().slice(0, 10), webhook_id: 'wh_a', deliveries: 2, delivered_percent: 50 }],
    [{ p50_ms: 20, p99_ms: 20 }],
    [{ webhook_id: 'wh_a', attempts: 3, p99_ms: 5 }],
    [{ attempt: 2, deliveries: 1 }],
    [{ code: 'WEBHOOK_REJECTED', reason: 'the receiver answered 503', attempts: 2, webhooks: 1 }],
    [{ tenant: 'acme', event: 'sms.sent', events: 1, last_seen: new Date(createdAt).toISOString() }],
  ]);
});

test.each(PUBLIC_VIEWS)('the manual describes every column of %s', async (view) => {
  const section = (await manual()).split(`### \`${view}\``)[1].split('\n#')[0];
  const { columns } = await history.sql(`SELECT * FROM ${view}`);
  expect(columns.filter(({ name }) => !section.includes(`\`${name}\``))).toEqual([]);
});

test.each([
  ['\ufeff-- a note\r\nselect COUNT(*) as n\r\nfrom deliveries;\r\n', 2],
  [
    "WITH dead AS (SELECT id FROM deliveries WHERE status = 'gone') SELECT count() AS n FROM attempts WHERE delivery_id IN dead",
    1,
  ],
  [
    "SELECT max(JSONExtractInt(e.body, 'data', 'total')) AS n FROM events e JOIN deliveries d ON d.event_key = e.key",
    1,
  ],
  ['SELECT row_number() OVER (PARTITION BY delivery_id ORDER BY at) AS n FROM attempts ORDER BY n DESC LIMIT 1', 2],
  ["SELECT CASE WHEN url LIKE 'https:%' THEN response_body END AS n FROM attempts WHERE code IS NULL", 'ok'],
  ["SELECT length('file(\\'x\\') FROM system.one; {a:b}') AS n UNION ALL SELECT 1 WHERE 0", 32],
  ['SELECT [9007199254740993, 1] AS n', ['9007199254740993', 1]],
])('runs %j', async (query, n) => {
  expect((await history.sql(query)).data).toEqual([{ n }]);
});

test('nothing but the views can be read, and nothing written', async () => {
  const [secret, out] = [`'${join(dir, 'private.txt')}'`, join(dir, 'out.csv')];
  const queries = [
    `SELECT file(${secret})`,
    `SELECT "file"(${secret})`,
    `SELECT * FROM file(${secret}, 'LineAsString')`,
    `SELECT '1' IN file(${secret}, 'LineAsString')`,
    `SELECT arrayMap(file, [${secret}])`,
    `SELECT * APPLY file FROM (SELECT ${secret})`,
    `SELECT * REPLACE (file(${secret}) AS id) FROM events`,
    `SELECT 1 FROM events LIMIT toUInt8(file(${secret}))`,
    `SELECT quantile(toUInt8(file(${secret})))(1)`,
    `SELECT sum(1) OVER (ROWS toUInt8(file(${secret})) PRECEDING)`,
    `SELECT sum(1) OVER w WINDOW w AS (ROWS BETWEEN CURRENT ROW AND toUInt8(file(${secret})) FOLLOWING)`,
    `SELECT 5 AS n ORDER BY n WITH FILL FROM toUInt8(file(${secret}))`,
    `SELECT 5 AS n, 1 AS m ORDER BY n WITH FILL INTERPOLATE (m AS toUInt8(file(${secret})))`,
    `SELECT 1 FROM events a JOIN events b ON a.id = file(${secret})`,
    `SELECT 1 INTO OUTFILE '${out}'`,
    `SELECT 1; SELECT 1 INTO OUTFILE '${out}'`,
    `SELECT 1) INTO OUTFILE '${out}' --`,
    'SELECT 1 FORMAT CSV',
    'SELECT 1 SETTINGS max_execution_time = 0',
    'SELECT * FROM (SELECT 1 SETTINGS max_memory_usage = 0)',
    'SELECT * FROM delivery_log',
    'WITH t AS (SELECT * FROM `event_log`) SELECT * FROM t',
    'SELECT * FROM system.tables',
    'SELECT 0 IN system.one',
    "SELECT ('a', 1, now64(6)) IN hookline_notes",
    'WITH system.one AS t SELECT 0 IN t',
    'SELECT * FROM {p0:Identifier}',
    'SELECT * FROM numbers(1)',
    'SELECT * FROM (EXPLAIN SELECT 1)',
    "SELECT getSetting('readonly')",
    'SELECT currentUser()',
    'SELECT hostname()',
    'DROP VIEW events',
    'INSERT INTO audit_log (id) VALUES (1)',
    'SET readonly = 0',
    'SHOW TABLES',
    ' ',
  ];
  const outcomes = [];
  for (const query of queries)
    outcomes.push([
      query,
      await history.sql(query).then(
        () => 'ran',
        ({ code, message }) => (/Syntax error/.test(message) ? 'SQL_REFUSED' : code),
      ),
    ]);
  expect(outcomes.filter(([, outcome]) => outcome !== 'SQL_REFUSED')).toEqual([]);
  expect(existsSync(out)).toBe(false);
});

test("a mistake gets ClickHouse's own words, and is no trouble of history's", async () => {
  await expect(history.sql('SELECT statsu FROM deliveries')).rejects.toMatchObject({
    code: 'SQL_FAILED',
    message: expect.stringContaining('statsu'),
  });
  await expect(history.sql('SELECT FROM WHERE (')).rejects.toMatchObject({
    code: 'SQL_FAILED',
    message: expect.stringMatching(/^Syntax error/),
  });
  await expect(history.sql('-- nothing')).rejects.toMatchObject({ code: 'SQL_FAILED' });
  await expect(history.sql(`SELECT ${'('.repeat(5000)}1${')'.repeat(5000)}`)).rejects.toMatchObject({
    code: 'SQL_FAILED',
  });
  expect(history.trouble()).toBeUndefined();
});

test('rows, bytes and memory have limits', async () => {
  const many = await history.sql('SELECT arrayJoin(range(50000)) AS n');
  expect([many.data.length, many.truncated]).toEqual([10_000, true]);
  for (const query of [
    "SELECT repeat('x', 1000000) FROM (SELECT arrayJoin(range(20)))",
    'SELECT length(groupArray(repeat(toString(n), 100000))) FROM (SELECT arrayJoin(range(10000, 20000)) AS n)',
    `SELECT '${'x'.repeat(70_000)}'`,
  ]) {
    await expect(history.sql(query)).rejects.toMatchObject({ code: 'QUERY_LIMIT' });
  }
});
