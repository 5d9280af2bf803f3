import {
  DEFAULT_RETENTION_MS,
  DEFAULT_SCHEDULE_MS,
  decodeBundle,
  decodeDeadLetter,
  generateSecret,
  MINUTE,
  matchesPattern,
  planTopics,
  sleep,
  topicNames,
} from '@hookline/core';
import { startDispatcher } from '@hookline/dispatcher';
import { deliveryRecords } from '@hookline/log';
import { startRouter } from '@hookline/router/router';
import { startScheduler } from '@hookline/scheduler';
import { FakeClock, seededRandom, silentLogger } from '@hookline/testkit/fake-clock';
import { MemoryLog } from '@hookline/testkit/memory-log';
import { Registry } from 'prom-client';

const TIMEOUT_MS = 10_000;
export const topics = topicNames('hookline');

/** A configuration that a test changes directly. */
function plainConfig() {
  const state = {
    webhooks: new Map(),
    holds: [],
    cancellations: [],
    health: new Map(),
    replayedAt: 0,
    cancelledReplays: [],
  };
  const config = {
    caughtUp: () => undefined,
    webhook: (id) => state.webhooks.get(id),
    subscribers: (tenant, type) =>
      [...state.webhooks.values()].filter(
        (webhook) => webhook.tenant === tenant && webhook.events.some((pattern) => matchesPattern(pattern, type)),
      ),
    holds: () => state.holds,
    cancellations: () => state.cancellations,
    replayedAt: () => state.replayedAt,
    isReplayCancelled: (id) => state.cancelledReplays.includes(id),
    health: (id) => state.health.get(id),
    setHealth: async (id, health) => void state.health.set(id, health),
  };
  return { state, config };
}

/**
 * The real router, dispatcher and scheduler on a fake clock and the log in memory. A webhook named `a` gets the events
 * of type `a`, and its receiver is a function from a request to `{ status, afterMs, headers }`, `'hang'` or an `Answer`.
 */
export async function startPipeline({ scheduleMs = DEFAULT_SCHEDULE_MS, capacity = 10_000, history } = {}) {
  const clock = new FakeClock();
  const log = new MemoryLog(clock);
  const { state, config } = plainConfig();
  const receivers = new Map();
  const requests = [];
  const open = new Map();
  let services = [];
  let published = 0;

  async function send({ url, headers, body }) {
    const name = new URL(url).hostname;
    const request = {
      name,
      url,
      id: headers['webhook-id'],
      attempt: Number(headers['hookline-attempt']),
      at: clock.now(),
      body,
    };
    open.set(name, (open.get(name) ?? 0) + 1);
    requests.push(Object.assign(request, { open: open.get(name) }));
    const reply = receivers.get(name)(request);
    await sleep(clock, reply === 'hang' ? TIMEOUT_MS : (reply.afterMs ?? 0));
    open.set(name, open.get(name) - 1);
    if (reply === 'hang') return { kind: 'timeout', reason: 'no answer within 10 s' };
    return reply.kind
      ? reply
      : { kind: 'response', response: { status: reply.status ?? 200, headers: reply.headers ?? {}, body: '' } };
  }

  async function start(schedule) {
    const maxEventBytes = 2 ** 20;
    await log.ensureTopics(
      planTopics(topics, { partitions: 2, scheduleMs: schedule, maxEventBytes, retentionMs: DEFAULT_RETENTION_MS }),
    );
    const deps = { log, topics, config, clock, logger: silentLogger, metrics: new Registry(), scheduleMs: schedule };
    services = [
      startRouter({ ...deps, maxEventBytes }),
      startScheduler(deps),
      startDispatcher({
        ...deps,
        sender: { capacity, send },
        random: seededRandom(1),
        alertAfterMs: 5 * MINUTE,
        history,
      }),
    ];
  }
  await start(scheduleMs);

  const entries = (topic) => log.records(topic).flatMap(({ value }) => decodeBundle(value));
  const facts = () =>
    entries(topics.attempts)
      .filter(({ kind }) => kind === 'delivery')
      .sort((one, other) => one.at - other.at);
  const append = (values) =>
    log.append(values.map((value) => ({ topic: topics.events, partition: 0, value: value && Buffer.from(value) })));

  return {
    clock,
    log,
    state,
    entries,
    facts,
    append,
    troubles: () => services.map((service) => service.trouble()).filter(Boolean),
    requests: (name) => requests.filter((request) => request.name === name),
    deadLetters: () => log.records(topics.dlq).map(decodeDeadLetter),
    webhook(name, receiver, fields = {}) {
      receivers.set(name, receiver);
      const webhook = {
        id: name,
        tenant: 'default',
        url: `http://${name}/`,
        events: [name],
        enabled: true,
        headers: {},
      };
      const rest = { maxConcurrency: 64, rateLimit: null, retiringSecrets: [], signature: null, activeFrom: null };
      state.webhooks.set(name, { ...webhook, ...rest, secret: generateSecret(), body: 'event', ...fields });
    },
    change: (name, fields) => state.webhooks.set(name, { ...state.webhooks.get(name), ...fields }),
    publish: (type, count = 1, data = 0) =>
      append(Array.from({ length: count }, () => JSON.stringify({ id: `e${published++}`, event: type, data }))),
    /** Starts a new run for deliveries that were routed earlier, as the replayer does. */
    replay(deliveries, { id = 'rpl_1', force = false } = {}) {
      state.replayedAt = clock.now();
      const again = deliveries.map((delivery) => ({
        ...delivery,
        attempt: 1,
        hop: 0,
        replay: { id, at: clock.now(), force },
      }));
      return log.append(deliveryRecords(log, topics.backlog, again));
    },
    async restart(schedule = scheduleMs) {
      for (const service of services) await clock.run(service.stop());
      await start(schedule);
    },
  };
}
