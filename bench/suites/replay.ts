import { eventually } from '@hookline/testkit/eventually';
import { embedded, importWebhooks, onKafka } from '../contenders/hookline.ts';
import { memoryMbOf, now } from '../rig/machine.ts';
import { printTable, round } from '../rig/report.ts';
import { publishAll, warmBurst, withSender } from '../rig/runs.ts';
import { inTurn, makeEvents, tenants, webhooksOf } from '../rig/workload.ts';

/** Dead letters are made by publishing to disabled webhooks. The rate is from asking to the last arrival. */
export async function replay(rig) {
  const all = tenants('t', 100);
  const count = rig.scaled(200_000);
  const rows = [];
  for (const contender of rig.chosen([onKafka, embedded])) {
    await withSender(rig, contender, all, async (sender) => {
      const { api } = sender.server;
      const enable = (enabled) => importWebhooks(api, webhooksOf(tenants('t', 100, { enabled }), rig.receiver));
      const live = (await warmBurst(rig, sender, all, count))['a second'];
      for (const way of ['dlq', 'filter']) {
        const from = new Date().toISOString();
        const wanted = (await sender.metric('hookline_dead_letters_total')) + count;
        await enable(false);
        await publishAll(sender, makeEvents(await rig.receiver.begin(count), count, inTurn(all)));
        await eventually(async () => (await sender.metric('hookline_dead_letters_total')) >= wanted, {
          timeoutMs: 300_000,
          intervalMs: 200,
        });
        await sender.recorded();
        await enable(true);

        const before = memoryMbOf(sender.pids.sender);
        const askedAt = now();
        await api.post('replays', { [way]: { from } });
        const perSecond = (1000 * count) / ((await rig.receiver.waitFor(count)).lastFirstAt - askedAt);
        const memory = { 'peak MB before': before, 'peak MB after': memoryMbOf(sender.pids.sender) };
        rows.push({
          sender: contender.name,
          by: way,
          'a second': round(perSecond),
          '× live': round(perSecond / live, 2),
          ...memory,
        });
      }
    });
  }
  printTable(`Replaying ${count} dead letters`, rows);
}
