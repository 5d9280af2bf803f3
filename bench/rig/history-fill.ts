import { join } from 'node:path';
import { DAY, DEFAULT_SCHEDULE_MS } from '@hookline/core';
import { EngineProcess } from '@hookline/history/clickhouse/embedded/engine-process';
import { ClickHouse } from '@hookline/history/clickhouse/engine';
import { trusted } from '@hookline/history/clickhouse/sql';
import { migrate } from '@hookline/history/schema/migrate';
import { writeNotes } from '@hookline/history/schema/notes';

const TO_A_WEBHOOK = 10_000;
const DAYS = 30;
const TYPES = ['order.paid', 'order.created', 'order.refunded', 'sms.delivered', 'sms.failed', 'invoice.sent'];
let sinceFirstMs = 0;
const RETRY_OFFSETS_MS = [0, ...DEFAULT_SCHEDULE_MS].map((delay) => (sinceFirstMs += delay));

/** Delivery `n`, from 0, is of this event and to this webhook. */
export const filledEventId = (n) => `evt_${n}`;
export const filledWebhook = (index) => ({ id: `wh_filled${index}`, tenant: `tenant${index}` });
export const filledWebhooks = (deliveries) => Math.ceil(deliveries / TO_A_WEBHOOK);

/**
 * Fills the history of the data folder `dir`, on which no Hookline may be running: one delivery for each 1 KB event,
 * evenly over the last 30 days and 10,000 to a webhook. Of each thousand, 900 succeed at once and 65 on a retry, 20 are
 * dead letters, 5 each are gone and cancelled, 4 are retrying and 1 is pending. The webhooks are not registered.
 */
export async function fillHistory(dir, deliveries) {
  const engine = new EngineProcess(join(dir, 'history'));
  const db = new ClickHouse(engine);
  const run = (text) => db.run('upkeep', trusted(text));
  try {
    await migrate(db, undefined);
    // The oldest still has its body for some hours.
    const from = Date.now() - DAYS * DAY + DAY / 8;
    const stepMs = (Date.now() - from) / deliveries;
    const firstOfDay = (day) =>
      Math.min(deliveries, Math.max(0, Math.ceil((from - (from % DAY) + day * DAY - from) / stepMs)));
    for (let day = 0; firstOfDay(day) < deliveries; day++) {
      const events = eventsSql(firstOfDay(day), firstOfDay(day + 1), from, stepMs, filledWebhooks(deliveries));
      for (const insert of [insertSightings, insertEvents, insertDeliveries]) await run(insert(events));
    }
    await writeNotes(db, { sweptUpTo: Date.now() / 1000 + 1 });
  } finally {
    await engine.close();
  }
}

const eventsSql = (first, end, from, stepMs, webhooks) => `(
  SELECT number AS n, fromUnixTimestamp64Milli(toInt64(${from} + n * ${stepMs}), 'UTC') AS created, concat('evt_', n) AS event_name,
    toFixedString(left(sipHash128(n), 12), 12) AS event_key, n % ${webhooks} AS hook, concat('tenant', hook) AS owner,
    ${JSON.stringify(TYPES).replaceAll('"', "'")}[1 + cityHash64(n, 1) % ${TYPES.length}] AS type, cityHash64(n, 2) % 1000 AS luck
  FROM numbers(${first}, ${end - first}))`;

const insertSightings = (events) => `INSERT INTO event_sightings SELECT created, event_key, event_name FROM ${events}`;

const insertEvents = (events) => `
  INSERT INTO event_log (created_at, key, published_at, id, tenant, event, state, bytes, body)
  WITH concat('{"id":"', event_name, '","event":"', type, '","tenant":"', owner, '","data":{"order":"ord_', hex(sipHash128(n, 3)),
    '","customer":"cus_', hex(cityHash64(n, 4)), '","total":', luck, '.50,"items":[',
    repeat(concat('{"sku":"', hex(cityHash64(n % 5000)), '","title":"A thing that somebody has ordered","quantity":1,"price":10.50},'), 8),
    '{"sku":"postage"}]}}') AS json
  SELECT created, event_key, created, event_name, owner, type, 'routed', length(json), json FROM ${events}`;

const insertDeliveries = (events) => `
  INSERT INTO delivery_log (created_at, key, tag, tenant, webhook_id, event_id, event, at, status, code, reason, next_attempt_at,
    attempt_id, attempt_number, attempt_at, duration_ms, attempt_code, attempt_reason, response_status, url, exchange)
  WITH concat('wh_filled', hook) AS webhook, [${RETRY_OFFSETS_MS}] AS offsets,
    multiIf(luck < 965, 'delivered', luck < 985, 'undelivered', luck < 990, 'gone', luck < 995, 'cancelled',
      luck < 999, 'retrying', 'pending') AS fate,
    multiIf(luck < 900, 1, luck < 965, 2 + luck % 2, fate = 'undelivered', 6, fate = 'cancelled', 2, 1) AS steps,
    if(step = steps, fate, 'retrying') AS outcome, outcome NOT IN ('pending', 'cancelled') AS tried,
    multiIf(NOT tried OR outcome = 'delivered', '', fate = 'gone' OR luck % 4 < 2, 'WEBHOOK_REJECTED', luck % 4 = 2, 'WEBHOOK_TIMEOUT',
      'WEBHOOK_UNREACHABLE') AS failure,
    multiIf(outcome = 'delivered', 200, fate = 'gone', 410, failure = 'WEBHOOK_REJECTED', 503, 0) AS answer,
    addMilliseconds(created, offsets[step] + 2 + intDiv(200, 1 + cityHash64(n, 5) % 100)) AS began,
    if(failure = 'WEBHOOK_TIMEOUT', 10000, 20 + cityHash64(n, step) % (20 + hook % 200)) AS took
  SELECT created, event_key, toFixedString(left(SHA256(webhook), 6), 6), owner, webhook, event_name, type,
    if(outcome = 'pending', created, addMilliseconds(began, took)), outcome, if(outcome = 'undelivered', 'WEBHOOK_EXHAUSTED', failure),
    multiIf(outcome = 'undelivered', 'all 6 attempts failed', outcome = 'cancelled', 'an operator cancelled it', ''),
    if(outcome = 'retrying', addMilliseconds(created, offsets[step + 1]), toDateTime64(0, 3, 'UTC')),
    if(tried, concat('att_', lower(hex(left(sipHash128(n, step), 13)))), ''), tried * step, if(tried, began, toDateTime64(0, 3, 'UTC')),
    tried * took, failure,
    multiIf(failure = '', '', answer > 0, concat('the receiver answered ', answer), failure = 'WEBHOOK_TIMEOUT', 'no answer within 10s', 'connection refused'),
    answer, if(tried, concat('https://', owner, '.example/hooks'), ''),
    if(tried, concat('[{"webhook-signature":"v1,', base64Encode(concat(sipHash128(n, step, 1), sipHash128(n, step, 2))),
      '"},{"server":"nginx"},"', if(answer = 200, 'ok', ''), '"]'), '')
  FROM ${events} ARRAY JOIN range(1, steps + 1) AS step
  WHERE began < now64(3)`;
