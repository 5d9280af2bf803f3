import { setTimeout as delay } from 'node:timers/promises';
import { SECOND } from '@hookline/core';
import { eventually } from '@hookline/testkit/eventually';
import type { Run } from '@hookline/testkit/guarantees';
import { startReceiver } from '@hookline/testkit/receiver';

export const SCHEDULE = { text: '1s,2s', ms: [SECOND, 2 * SECOND] };
const PUBLISH_EVERY_MS = 50;
const ANSWER_MS = 100;

/** By the type of event that each webhook takes, its answer to an attempt. */
const TEMPERS: Record<string, (attempt: number) => number> = {
  good: () => 200,
  flaky: (attempt) => (attempt === 1 ? 500 : 200),
  dead: () => 503,
  gone: () => 410,
};
/** Several webhooks, so that several partitions carry traffic. */
const TYPES = ['good.a', 'good.b', 'good.c', 'good.d', 'good.e', 'good.f', 'flaky.a', 'flaky.b', 'dead.a', 'gone.a'];

export type Load = Awaited<ReturnType<typeof startLoad>>;

/** Publishes 1 KB events over HTTP at a steady rate, whatever becomes of them, to receivers that take 100 ms. */
export async function startLoad(hookline, eventsPerSecond: number) {
  const receiver = await startReceiver(async ({ path, headers }) => {
    // A failing webhook gets only 8 connections, which at the usual pace would not keep up with its retries.
    await delay(path.startsWith('/dead') ? ANSWER_MS / 10 : ANSWER_MS);
    return TEMPERS[path.split(/[/.]/)[1]](Number(headers['hookline-attempt']));
  });
  const webhookIds = new Map<string, string>();
  for (const type of TYPES) {
    const { id } = await hookline.api.post('webhooks', { url: receiver.url(`/${type}`), events: [type] });
    webhookIds.set(type, id);
  }

  const events: Run['events'] = [];
  /** Each answer to a publish; `status` is missing when the connection failed. */
  const answers: { status?: number; tookMs: number }[] = [];
  const publishing = new Set<Promise<void>>();

  function newEvent() {
    const [id, type] = [`evt_${events.length}`, TYPES[events.length % TYPES.length]];
    const data = `{"n":9007199254740993,"p":10.50,"t":"ሰላም \\u00e9", "pad":"${id.padEnd(900, '.')}"}`;
    const body = Buffer.from(`{"id":"${id}","event":"${type}","data":${data}}`);
    events.push({ id, body, webhookIds: [webhookIds.get(type)], acknowledged: false });
    return events.at(-1);
  }

  async function publish() {
    const batch = Array.from({ length: (eventsPerSecond * PUBLISH_EVERY_MS) / SECOND }, newEvent);
    const lines = batch.map(({ body }) => body).join('\n');
    const sentAt = Date.now();
    const { status } = await hookline.api
      .request('POST', 'events', lines, { 'content-type': 'application/x-ndjson' })
      .catch(() => ({}));
    answers.push({ status, tookMs: Date.now() - sentAt });
    for (const event of batch) event.acknowledged = status === 202;
  }

  const timer = setInterval(() => {
    const published = publish().finally(() => publishing.delete(published));
    publishing.add(published);
  }, PUBLISH_EVERY_MS);

  return {
    eventsPerSecond,
    events,
    answers,
    requests: (): Run['requests'] =>
      receiver.requests.map(({ path, headers, body, at, status }) => ({
        webhookId: webhookIds.get(path.slice(1)),
        eventId: headers['webhook-id'],
        attempt: Number(headers['hookline-attempt']),
        at,
        body,
        status,
      })),
    /** Waits until events that are published from now on have reached every webhook, and some their last retry. */
    async flows() {
      const [firstEvent, firstRequest] = [events.length, receiver.requests.length];
      const reached = () => {
        const fresh = receiver.requests
          .slice(firstRequest)
          .filter(({ headers }) => Number(headers['webhook-id'].slice(4)) >= firstEvent);
        const retried = fresh.some(({ headers }) => Number(headers['hookline-attempt']) > SCHEDULE.ms.length);
        return retried && new Set(fresh.map(({ path }) => path)).size === TYPES.length;
      };
      await eventually(reached, { timeoutMs: 120 * SECOND, intervalMs: 100 });
    },
    /** Waits for a publish that is refused with 503, and gives how long that answer took. */
    async refusal() {
      const first = answers.length;
      return (await eventually(() => answers.slice(first).find(({ status }) => status === 503) ?? false)).tookMs;
    },
    async stopPublishing() {
      clearInterval(timer);
      await Promise.all(publishing);
    },
    async close() {
      clearInterval(timer);
      await receiver.close();
    },
  };
}
