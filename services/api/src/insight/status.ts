import { SECOND, within } from '@hookline/core';
import { newestFirst } from '@hookline/registry/paging';
import type { TopicStatus } from '@hookline/wire';
import { Gauge } from 'prom-client';
import type { Context, SomeHandlers } from '../http/call.ts';
import { timeOrNull } from '../http/shown.ts';
import { shownHold } from '../rules/rules.ts';
import { shownWebhook } from '../webhooks/shown-webhook.ts';
import { waitingWatch } from './waiting.ts';

const PATIENCE_MS = 5 * SECOND;
const FAILING_SHOWN = 100;

/** The status and its gauges are most wanted when something is down, so each part of them may be missing. */
export function statusHandlers(context: Context) {
  const { log, registry, history, clock, metrics } = context;
  const ifUp = <Result>(work: Promise<Result>) => within(clock, PATIENCE_MS, work).catch(() => undefined);
  const measure = waitingWatch(context);
  const waiting = async () => (log.trouble() ? undefined : ifUp(measure()));

  function topicGauge(name: string, help: string, valueFor: (topic: TopicStatus) => number): void {
    new Gauge({
      name,
      help,
      labelNames: ['topic', 'kind'],
      registers: [metrics],
      async collect() {
        const topics = (await waiting()) ?? [];
        this.reset();
        for (const status of topics) this.set({ topic: status.topic, kind: status.kind }, valueFor(status));
      },
    });
  }

  topicGauge(
    'hookline_topic_lag_records',
    'Records that their reader has not finished; for the kinds dlq and invalid, all that are kept.',
    (topic) => topic.waiting,
  );
  topicGauge(
    'hookline_topic_overdue_seconds',
    'How long ago the most overdue unfinished record should have been taken.',
    (topic) => topic.overdueMs / SECOND,
  );

  return {
    async getStatus({ access }) {
      const isOperator = access.tenant === undefined;
      const [topics, whole] = await Promise.all([
        isOperator ? waiting() : [],
        ifUp(history.wholeSince().then((since) => ({ since }))),
      ]);
      const [worst] = (topics ?? []).toSorted((a, b) => b.overdueMs - a.overdueMs);
      const failing = registry.webhooks.failing().filter(({ webhook }) => access.sees(webhook.tenant));
      const holds = registry.holds().filter(({ scope }) => access.isTouchedBy(scope));
      const unmeasured = topics ? [] : ['the log did not say what waits in its topics'];
      return {
        topics: topics ?? [],
        oldestOverdue: worst?.overdueMs ? { topic: worst.topic, overdueMs: worst.overdueMs } : null,
        failingCount: failing.length,
        failing: failing.slice(0, FAILING_SHOWN).map(({ webhook }) => shownWebhook(registry, webhook)),
        holds: holds.sort(newestFirst).map(shownHold),
        history: { available: whole !== undefined && !history.trouble(), wholeSince: timeOrNull(whole?.since) },
        troubles: isOperator ? [...context.troubles(), ...unmeasured] : [],
      };
    },
  } satisfies SomeHandlers;
}
