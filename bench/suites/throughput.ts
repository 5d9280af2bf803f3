import { bare } from '../contenders/bare.ts';
import { bullmq } from '../contenders/bullmq.ts';
import { embedded, embeddedSingly, onKafka, onKafkaSingly } from '../contenders/hookline.ts';
import { printTable, round } from '../rig/report.ts';
import { warmBurst, withSender } from '../rig/runs.ts';
import { githubPayloads, orders, tenants } from '../rig/workload.ts';

async function race(rig, contenders, { title, all, count, dataOf }) {
  if (!rig.wants(title)) return;
  const rows = [];
  let base;
  for (const contender of rig.chosen(contenders)) {
    const result = await withSender(rig, contender, all, (sender) =>
      warmBurst(rig, sender, all, rig.scaled(count), dataOf?.()),
    );
    if (contender === bullmq) base = result['a second'];
    rows.push({
      sender: contender.name,
      'a second': 0,
      '× BullMQ': base && round(result['a second'] / base, 2),
      ...result,
    });
  }
  printTable(title, rows);
}

export const throughput = (rig) =>
  race(rig, [bullmq, onKafka, embedded, onKafkaSingly, embeddedSingly, bare], {
    title: '1 KB events to 100 webhooks',
    all: tenants('t', 100),
    count: 300_000,
  });

const SHAPES = [
  { title: "GitHub's sample payloads", count: 100_000, dataOf: githubPayloads },
  { title: 'events of 100 KB', count: 10_000, dataOf: () => orders(100 * 1024) },
  { title: 'HTTPS receivers', all: tenants('t', 100, { https: true }) },
  { title: '10,000 webhooks', all: tenants('t', 10_000) },
  { title: 'one event to 10 webhooks', all: tenants('t', 10, { fanOut: 10 }), count: 30_000 },
  { title: 'receivers that take 100 ms', all: tenants('t', 100, { behaviour: 'slow' }) },
  { title: 'one attempt in five failing', all: tenants('t', 100, { behaviour: 'flaky' }) },
  { title: 'a single webhook', all: tenants('t', 1) },
];

export async function shapes(rig) {
  for (const shape of SHAPES)
    await race(rig, [bullmq, onKafka, embedded], { all: tenants('t', 100), count: 300_000, ...shape });
}
