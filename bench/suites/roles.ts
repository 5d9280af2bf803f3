import { setTimeout as delay } from 'node:timers/promises';
import { onKafka } from '../contenders/hookline.ts';
import { printTable } from '../rig/report.ts';
import { warmBurst, withSender } from '../rig/runs.ts';
import { tenants } from '../rig/workload.ts';

const all = tenants('t', 600);
const REBALANCE_MS = 8000;

/** One process records, and the named ones join it. CPU is in microseconds for each delivery. */
function split(rig, title, rolesByName) {
  return withSender(rig, onKafka.with({ HOOKLINE_ROLES: 'api,recorder' }), all, async (sender) => {
    const others = {};
    try {
      for (const [name, roles] of Object.entries(rolesByName))
        others[name] = await sender.server.join({ env: { HOOKLINE_ROLES: roles } });
      await delay(REBALANCE_MS);
      const { sender: recorder, clickhouse, store: broker } = sender.pids;
      sender.pids = {
        recorder,
        clickhouse,
        ...(broker && { broker }),
        ...Object.fromEntries(Object.entries(others).map(([name, { pid }]) => [name, pid])),
      };
      const result = await warmBurst(rig, sender, all, rig.scaled(300_000));
      for (const [name, { api }] of Object.entries(others)) {
        const [, attempts] =
          /^hookline_attempts_total{outcome="delivered".* (\d+)$/m.exec(await api.get('/metrics')) ?? [];
        if (attempts) result[`${name} attempts`] = Number(attempts);
      }
      printTable(title, [result]);
    } finally {
      for (const other of Object.values(others)) await other.close();
    }
  });
}

export async function roles(rig) {
  const worker = 'router,dispatcher,scheduler';
  await split(rig, 'CPU by role', { router: 'router', dispatcher: 'dispatcher', scheduler: 'scheduler' });
  await split(rig, 'Three processes that share the partitions', { first: worker, second: worker, third: worker });
}
