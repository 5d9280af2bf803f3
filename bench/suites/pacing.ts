import { embedded, onKafka } from '../contenders/hookline.ts';
import { percentile, printTable, round } from '../rig/report.ts';
import { burst, publishPaced, withSender } from '../rig/runs.ts';
import { inTurn, makeEvents, tenants } from '../rig/workload.ts';

const TIER_MS = 30_000;

export async function rate(rig) {
  const limited = tenants('t', 1, { rateLimit: 50 });
  const rows = [];
  for (const contender of rig.chosen([onKafka, embedded])) {
    await withSender(rig, contender, limited, async (sender) => {
      const result = await burst(rig, sender, limited, 1000);
      rows.push({
        sender: contender.name,
        seconds: round(1000 / result['a second'], 1),
        attempts: await sender.metric('hookline_attempts_total'),
      });
    });
  }
  printTable('1,000 events at a rateLimit of 50', rows);
}

/** Every first attempt fails, so the retries fall due at the rate of publishing, 30 s later. */
export async function retries(rig) {
  const all = tenants('t', 100, { behaviour: 'second' });
  const count = rig.scaled(100_000);
  const rows = [];
  for (const contender of rig.chosen([onKafka, embedded])) {
    await withSender(rig, contender, all, async (sender) => {
      await publishPaced(sender, makeEvents(await rig.receiver.begin(count), count, inTurn(all)), 5000);
      await rig.receiver.waitFor(count, count);
      const { firstAt, againAt } = await rig.receiver.arrivals();
      const gaps = againAt.map((at, number) => at - firstAt[number]);
      const lateBy = async (seconds) =>
        (await sender.metric('hookline_retry_lateness_seconds_count')) -
        (await sender.metric(`hookline_retry_lateness_seconds_bucket{le="${seconds}"`));
      rows.push({
        sender: contender.name,
        'before the window': gaps.filter((gap) => gap < 0.9 * TIER_MS).length,
        ...Object.fromEntries(
          [0, 25, 50, 75, 100].map((p) => [`gap p${p}, s`, round(percentile(gaps, p / 100) / 1000, 1)]),
        ),
        'over 0.1 s late': await lateBy(0.1),
        'over 1 s late': await lateBy(1),
      });
    });
  }
  printTable(`${count} retries falling due at 5,000 a second`, rows);
}
