import { setTimeout as delay } from 'node:timers/promises';
import { memoryMbOf, meterCpu, now } from './machine.ts';
import { percentile, round } from './report.ts';
import { inTurn, makeEvents, webhooksOf } from './workload.ts';

const BATCH_EVENTS = 1000;
const BATCH_BYTES = 2 ** 20;

/** Starts a contender with the tenants' webhooks, hands it to `work`, and stops it. */
export async function withSender(rig, contender, all, work) {
  const sender = await contender.start(rig, webhooksOf(all, rig.receiver));
  try {
    return await work(sender);
  } finally {
    await sender.close();
  }
}

/** Publishes as fast as the sender takes them, in batches, from a few publishers at once. */
export async function publishAll(sender, events) {
  const { batchEvents = BATCH_EVENTS, publishers = 2 } = sender;
  let next = 0;
  async function publisher() {
    while (next < events.length) {
      const from = next;
      for (let bytes = 0; next < events.length && next - from < batchEvents && bytes < BATCH_BYTES; )
        bytes += events[next++].body.length;
      await sender.publish(events.slice(from, next));
    }
  }
  await Promise.all(Array.from({ length: publishers }, publisher));
}

/** From the first publish to the last first attempt. CPU is counted until history has caught up. */
export async function burst(rig, sender, all, count, dataOf) {
  const { fanOut } = all[0];
  const events = makeEvents(await rig.receiver.begin(count, fanOut), count, inTurn(all), dataOf);
  const deliveries = count * fanOut;
  const cpuSince = meterCpu({ ...sender.pids, receiver: rig.receiver.pid, publisher: process.pid });
  const startedAt = now();
  await publishAll(sender, events);
  const { lastFirstAt } = await rig.receiver.waitFor(deliveries);
  await sender.recorded?.();
  const historyMs = now() - lastFirstAt;
  const cpu = Object.entries(cpuSince()).map(([name, ms]) => [`${name} µs`, round((1000 * ms) / deliveries, 1)]);
  return {
    'a second': round((1000 * deliveries) / (lastFirstAt - startedAt)),
    ...(sender.recorded && { 'history after, s': round(historyMs / 1000, 1) }),
    ...(sender.pids.sender && { 'peak MB': memoryMbOf(sender.pids.sender) }),
    ...Object.fromEntries(cpu),
  };
}

/** A tenth of the work first, untimed, so that every contender has compiled its code and opened its sockets. */
export async function warmBurst(rig, sender, all, count, dataOf) {
  await burst(rig, sender, all, Math.ceil(count / 10), dataOf);
  return burst(rig, sender, all, count, dataOf);
}

/** Publishes on a timetable, whatever the sender does. Gives the time at which each event was handed over. */
export async function publishPaced(sender, events, perSecond) {
  const sentAt = new Float64Array(events.length);
  const acknowledged = [];
  const startedAt = now();
  for (let next = 0; next < events.length; await delay(1)) {
    const due = Math.min(events.length, Math.ceil(((now() - startedAt) * perSecond) / 1000));
    sentAt.fill(now(), next, due);
    if (due > next) acknowledged.push(sender.publish(events.slice(next, due)));
    next = due;
  }
  await Promise.all(acknowledged);
  return sentAt;
}

/** The waits from publish to receiver at 500 events a second, of the events whose receiver does not hang. */
export async function waits(rig, sender, tenantOf, seconds) {
  const count = 500 * seconds;
  const events = makeEvents(await rig.receiver.begin(count), count, tenantOf);
  const sentAt = await publishPaced(sender, events, 500);
  const healthy = [...events.keys()].filter((number) => tenantOf(number).behaviour !== 'hang');
  await rig.receiver.waitFor(healthy.length);
  const { firstAt } = await rig.receiver.arrivals();
  const each = healthy.map((number) => firstAt[number] - sentAt[number]);
  return { 'p50 ms': round(percentile(each, 0.5), 1), 'p99 ms': round(percentile(each, 0.99), 1) };
}
