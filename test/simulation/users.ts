import { SECOND, sleep } from '@hookline/core';
import { openRegistry } from '@hookline/registry';
import { silentLogger as logger } from '@hookline/testkit/fake-clock';
import type { Run } from '@hookline/testkit/guarantees';
import { TEMPERS } from './receivers.ts';
import type { World } from './world.ts';

/** A producer and an operator, who reach the log without faults. Each webhook takes one type of event. */
export async function createUsers(world: World) {
  const { log, topics, clock, dice, masterKey, leaseMs, weather } = world;
  const registry = await openRegistry({ log, topics, clock, logger, masterKey, leaseMs });
  const events: Run['events'] = [];
  const types: { name: string; webhookIds: string[] }[] = [];
  const cancelled = new Set<string>();
  const disabled = new Set<string>();
  const deleted = new Set<string>();
  // Large events fill the buffers, so that partitions are paused and resumed.
  const padding = dice.chance(0.05) ? 'x'.repeat(150_000) : '';
  const pacing = () => ({ maxConcurrency: dice.pick([1, 4, 64]), rateLimit: dice.pick([null, null, 3]) });
  const someWebhook = () => dice.pick(types.flatMap(({ webhookIds }) => webhookIds).filter((id) => !deleted.has(id)));
  const aWhile = () => sleep(clock, dice.between(100, 4 * SECOND));

  async function addType() {
    const name = `type${types.length}`;
    const webhookIds = Array.from({ length: dice.between(1, 2) }, (_, index) => `wh_${name}_${index}`);
    for (const id of webhookIds) {
      const url = `https://receiver.test/${dice.pick(Object.keys(TEMPERS))}/${id}`;
      await registry.webhooks.create({ id, url, events: [name], ...pacing() });
    }
    types.push({ name, webhookIds });
    await publish(types.at(-1));
  }

  async function publish({ name, webhookIds } = dice.pick(types)) {
    const id = `evt_${events.length}`;
    const body = Buffer.from(`{"id":"${id}", "event":"${name}","data":[9007199254740993,10.50,"é\\u00e9${padding}"]}`);
    const record = { topic: topics.events, partition: events.length % log.partitionCount(topics.events), value: body };
    events.push({ id, body, webhookIds, acknowledged: true });
    await log.append(dice.chance(weather.repeatedRecords) ? [record, record] : [record]);
  }

  const changes = [
    addType,
    () => registry.webhooks.change(someWebhook(), pacing()),
    async (webhook = someWebhook()) => {
      const hold = await registry.rules.hold(dice.chance(0.5) ? { webhook } : {});
      await aWhile();
      await registry.rules.lift(hold.id);
    },
    async (id = someWebhook()) => {
      disabled.add(id);
      await registry.webhooks.change(id, { enabled: false });
      await aWhile();
      await registry.webhooks.change(id, { enabled: true });
    },
    async (webhook = someWebhook()) => {
      cancelled.add(webhook);
      await registry.rules.cancel({ webhook });
    },
    async (id = someWebhook()) => {
      if (deleted.size > 0) return;
      deleted.add(id);
      await registry.webhooks.delete(id);
    },
  ];

  await addType();
  await addType();
  return {
    async produce(untilMs: number) {
      while (clock.now() < untilMs) {
        const type = dice.pick(types);
        for (let count = dice.pick([1, 1, 2, 3, 12]); count > 0; count--) await publish(type);
        await sleep(clock, dice.between(1, 2 * SECOND));
      }
    },
    async operate(untilMs: number) {
      for (await aWhile(); clock.now() < untilMs; await aWhile()) await dice.pick(changes)();
    },
    stop: () => registry.stop(),
    /**
     * An event that is routed after a webhook's deletion does not match it, whenever it was published. An earlier,
     * half-written routing of it can leave a pending row, which the replayer cancels; that role is not simulated.
     */
    expectations(rows: Run['history']): Pick<Run, 'events' | 'history' | 'wasCancelled' | 'wasDisabled'> {
      const history = rows.map((row) =>
        row.status === 'pending' && deleted.has(row.webhookId) ? { ...row, status: 'cancelled' } : row,
      );
      const matches = (id: string, eventId: string) =>
        !deleted.has(id) || history.some((row) => row.webhookId === id && row.eventId === eventId);
      return {
        history,
        events: events.map((event) => ({
          ...event,
          webhookIds: event.webhookIds.filter((id) => matches(id, event.id)),
        })),
        wasCancelled: ({ webhookId }) => cancelled.has(webhookId) || deleted.has(webhookId),
        wasDisabled: ({ webhookId }) => disabled.has(webhookId),
      };
    },
  };
}
