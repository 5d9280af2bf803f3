import { silentLogger } from '@hookline/testkit/fake-clock';
import { startKafka } from '@hookline/testkit/kafka/start-kafka';
import { openTestLog } from '@hookline/testkit/kafka/test-log';
import { onKafka } from '../contenders/hookline.ts';
import { burst, waits, withSender } from './runs.ts';
import { inTurn, tenants } from './workload.ts';

/**
 * One broker for the run, warmed first: a JVM spends its first minute compiling, which a company's broker has behind it.
 * `HOOKLINE_TEST_KAFKA` names a running one instead.
 */
export async function startBroker(rig) {
  const own = process.env.HOOKLINE_TEST_KAFKA ? undefined : await startKafka({ fast: true });
  const address = own?.brokers.join() ?? process.env.HOOKLINE_TEST_KAFKA;
  const log = await openTestLog({ brokers: address.split(','), logger: silentLogger });
  const broker = { address, log, pid: own?.nodes[0].pid, close: () => log.close().then(() => own?.stop()) };
  if (own) {
    const all = tenants('t', 100);
    await withSender({ ...rig, kafka: () => broker }, onKafka, all, async (sender) => {
      await burst(rig, sender, all, rig.scaled(300_000));
      await waits(rig, sender, inTurn(all), rig.scaled(15));
      await burst(rig, sender, all, rig.scaled(300_000));
    });
  }
  return broker;
}
