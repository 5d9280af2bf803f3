import { eventually } from '@hookline/testkit/eventually';
import { bullmq } from '../contenders/bullmq.ts';
import { embedded, onKafka } from '../contenders/hookline.ts';
import { memoryMbOf } from '../rig/machine.ts';
import { printTable } from '../rig/report.ts';
import { burst, publishAll, waits, withSender } from '../rig/runs.ts';
import { inTurn, makeEvents, tenants } from '../rig/workload.ts';

const healthy = tenants('t', 100);
const CHUNK = 100_000;

async function warmUp(rig, sender) {
  await burst(rig, sender, healthy, 20_000);
  await waits(rig, sender, inTurn(healthy), rig.scaled(10));
}

/** The wait from publish to receiver when all is calm, and when one event in five goes to a receiver that hangs. */
export async function latency(rig) {
  const few = tenants('few', 5, { behaviour: 'hang' });
  const many = tenants('many', 1000, { behaviour: 'hang' });
  const beside = (hanging) => (number) => (number % 5 === 0 ? inTurn(hanging)(number / 5) : inTurn(healthy)(number));
  const cases = { calm: inTurn(healthy), 'beside 5 that hang': beside(few), 'beside 1,000 that hang': beside(many) };
  const rows = [];
  for (const contender of rig.chosen([bullmq, onKafka, embedded])) {
    await withSender(rig, contender, [...healthy, ...few, ...many], async (sender) => {
      await warmUp(rig, sender);
      for (const [name, tenantOf] of Object.entries(cases).slice(0, contender === bullmq ? 2 : 3)) {
        if (rig.wants(name))
          rows.push({ sender: contender.name, case: name, ...(await waits(rig, sender, tenantOf, rig.scaled(30))) });
      }
    });
  }
  printTable('Waits of healthy receivers at 500 events a second', rows);
}

/** The neighbours' waits, and the process's memory, with a great many deliveries waiting for one receiver that hangs. */
export async function backlog(rig) {
  const dead = tenants('dead', 1, { behaviour: 'hang' });
  const rows = [];
  for (const contender of rig.chosen([onKafka, embedded])) {
    for (const count of [rig.scaled(100_000), rig.scaled(1_000_000)]) {
      await withSender(rig, contender, [...healthy, ...dead], async (sender) => {
        await warmUp(rig, sender);
        const routedBefore = await sender.metric('hookline_events_total');
        for (let left = count; left > 0; left -= CHUNK) {
          const size = Math.min(left, CHUNK);
          await publishAll(sender, makeEvents(await rig.receiver.begin(size), size, inTurn(dead)));
        }
        const routed = async () => (await sender.metric('hookline_events_total')) >= routedBefore + count;
        await eventually(routed, { timeoutMs: 600_000, intervalMs: 200 });
        const result = await waits(rig, sender, inTurn(healthy), rig.scaled(30));
        const { sender: pid } = sender.pids;
        rows.push({
          sender: contender.name,
          waiting: count,
          ...result,
          'MB after': memoryMbOf(pid, 'VmRSS'),
          'peak MB': memoryMbOf(pid),
        });
      });
    }
  }
  printTable('Neighbours of a webhook with a backlog', rows);
}
