import { decodeDeadLetter, HOUR, SECOND, sleep } from '@hookline/core';
import type { Run } from '@hookline/testkit/guarantees';
import { ROLES, startProcess } from './process.ts';
import { createUsers } from './users.ts';
import { createWorld, type World } from './world.ts';

const BUSY_MS = 12 * SECOND;

/**
 * - `calm`: graceful restarts, and history down for a while. Nothing may be repeated.
 * - `lossy`: also failed and half-acknowledged writes, and repeated records. No process may repeat its own success.
 * - `stormy`: also several processes for each role, crashes, rebalances and outages of the log.
 */
export const climateOf = (seed: number) => (['calm', 'lossy', 'stormy', 'stormy'] as const)[seed % 4];

/** Plays one seed to the point where nothing is left to do, and gives what was seen. */
export async function simulate(seed: number, tamper?: World['tamper']): Promise<Run> {
  const world = await createWorld(seed);
  const { clock, dice, log, topics, weather } = world;
  const climate = climateOf(seed);
  const stormy = climate === 'stormy';
  if (tamper) world.tamper = tamper;
  const users = await clock.run(createUsers(world));
  const until = clock.now() + BUSY_MS;
  const aWhile = (mostMs = 5 * SECOND) => sleep(clock, dice.between(0, mostMs));

  /** Restarts one process again and again, and gives the last. */
  async function supervise(roles: string[]) {
    let running = startProcess(world, roles);
    for (await aWhile(BUSY_MS); clock.now() < until; await aWhile(BUSY_MS)) {
      if (stormy && dice.chance(0.7)) running.crash();
      else await running.stop();
      await aWhile(SECOND);
      running = startProcess(world, roles);
    }
    return running;
  }

  async function disturb() {
    const lasting = (trouble: 'down' | 'historyDown') => async () => {
      if (trouble === 'down') weather.outages++;
      weather[trouble] = true;
      await aWhile(dice.pick([SECOND, 15 * SECOND]));
      weather[trouble] = false;
    };
    const rebalance = () => log.rebalance(topics.group(dice.pick(ROLES)));
    const compact = () => log.compact(topics.config);
    const troubles = [lasting('historyDown'), compact, ...(stormy ? [lasting('down'), rebalance, rebalance] : [])];
    if (climate !== 'calm') Object.assign(weather, { failedWrites: 0.15, repeatedRecords: 0.1 });
    for (await aWhile(); clock.now() < until; await aWhile(3 * SECOND)) await dice.pick(troubles)();
  }

  const layouts = [
    [ROLES],
    ROLES.map((role) => [role]),
    ...(stormy
      ? [
          [ROLES, ROLES],
          [ROLES, ROLES, ROLES],
        ]
      : []),
  ];
  const supervised = Promise.all(dice.pick(layouts).map(supervise));
  await clock.run(Promise.all([supervised, disturb(), users.produce(until), users.operate(until)]), HOUR);
  await clock.run(comeToRest(world), HOUR);
  await clock.run(Promise.all([users, ...(await supervised)].map((one) => one.stop())));

  const mayRepeat = {
    calm: () => false,
    // A repeated record is sent again when it comes after a restart, or after its delivery has ended in failure.
    lossy: (request) => world.receivers.requests.every((other) => !succeededBefore(other, request)),
    stormy: () => true,
  };
  return {
    ...users.expectations(world.history.rows()),
    scheduleMs: world.scheduleMs,
    requests: world.receivers.requests,
    deadLetters: log.records(topics.dlq).map(decodeDeadLetter),
    mayRepeat: mayRepeat[climate],
  };
}

const succeededBefore = (other, request) =>
  ['sender', 'eventId', 'webhookId'].every((field) => other[field] === request[field]) &&
  other.status < 300 &&
  other.at < request.at;

/** Resolves when every role has committed the end of every topic that it reads. */
async function comeToRest({ log, topics, clock }: World) {
  const waiting = (await log.listTopics()).filter((topic) => topic === topics.wait || topics.isRetry(topic));
  const reads = {
    router: [topics.events],
    dispatcher: [topics.deliveries, topics.backlog],
    scheduler: waiting,
    recorder: [topics.attempts],
  };
  const isBehind = async (role: string, topic: string) => {
    const committed = await log.committed(topics.group(role), topic);
    return (await log.ranges(topic)).some(({ partition, end }) => (committed[partition] ?? 0) < end);
  };
  const someAreBehind = async () =>
    (await Promise.all(ROLES.flatMap((role) => reads[role].map((topic) => isBehind(role, topic))))).includes(true);
  do await sleep(clock, 2 * SECOND);
  while (await someAreBehind());
}
