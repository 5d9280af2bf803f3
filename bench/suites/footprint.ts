import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { runHookline } from '@hookline/testkit/hookline-process';
import { embedded, onKafka } from '../contenders/hookline.ts';
import { bytesUnder, childrenOf, cpuMsOf, memoryMbOf, now, timed } from '../rig/machine.ts';
import { percentile, printTable, round } from '../rig/report.ts';
import { burst, withSender } from '../rig/runs.ts';
import { tenants } from '../rig/workload.ts';

const all = tenants('t', 100);
const IDLE_MS = 20_000;

async function restartSeconds({ server }) {
  await server.stop();
  return round((await timed(() => server.restart())) / 1000, 1);
}

export async function footprint(rig) {
  const helps = [];
  for (let run = 0; run < 9; run++) helps.push(await timed(() => runHookline(['--help'])));
  const rows = [];
  for (const contender of rig.chosen([onKafka, embedded])) {
    await withSender(rig, contender, all, async (sender) => {
      const { server } = sender;
      const count = rig.scaled(300_000);
      await burst(rig, sender, all, count);
      const ready = await restartSeconds(sender);
      await delay(IDLE_MS);
      const cpuMs = () => [server.pid, ...childrenOf(server.pid)].reduce((sum, pid) => sum + cpuMsOf(pid), 0);
      const before = cpuMs();
      await delay(IDLE_MS);
      rows.push({
        sender: contender.name,
        'ready, s': ready,
        'idle, % of a core': round((100 * (cpuMs() - before)) / IDLE_MS, 1),
        'idle MB': memoryMbOf(server.pid, 'VmRSS'),
        'history, bytes a delivery': round(bytesUnder(join(server.dataDir, 'history')) / count),
        '--help, ms': round(percentile(helps, 0.5)),
      });
    });
  }
  printTable('Footprint, after 300,000 deliveries and a restart', rows);
}

/** Bursts, one after another, for ten minutes. */
export async function soak(rig) {
  for (const contender of rig.chosen([onKafka, embedded])) {
    const rows = [];
    await withSender(rig, contender, all, async (sender) => {
      const startedAt = now();
      for (let minute = 1, deliveries = 0; minute <= rig.scaled(10); deliveries += 100_000) {
        const result = await burst(rig, sender, all, 100_000);
        if (now() - startedAt < minute * 60_000) continue;
        rows.push({
          minute: minute++,
          deliveries,
          'a second': result['a second'],
          MB: memoryMbOf(sender.pids.sender, 'VmRSS'),
          'peak MB': result['peak MB'],
        });
      }
    });
    printTable(`Memory under load: ${contender.name}`, rows);
  }
}

/** Traffic to 100 webhooks, with and without very many others registered. The two take turns, so that noise hits both. */
export async function registered(rig) {
  const many = [...all, ...tenants('idle', rig.scaled(99_900))];
  const rows = [];
  for (const contender of rig.chosen([onKafka, embedded])) {
    await withSender(rig, contender, all, (few) =>
      withSender(rig, contender, many, async (crowded) => {
        const both = [
          { sender: few, webhooks: all.length, rates: [] },
          { sender: crowded, webhooks: many.length, rates: [] },
        ];
        for (let turn = 0; turn < 4; turn++) {
          for (const { sender, rates } of both)
            rates.push((await burst(rig, sender, all, rig.scaled(100_000)))['a second']);
        }
        for (const { sender, webhooks, rates } of both) {
          rows.push({
            sender: contender.name,
            webhooks,
            'a second': percentile(rates.slice(1), 0.5),
            'peak MB': memoryMbOf(sender.pids.sender),
            'ready, s': await restartSeconds(sender),
          });
        }
      }),
    );
  }
  printTable('Many registered webhooks', rows);
}
