import { type Clock, decodeBundle, type Fact, HooklineError, SECOND, type Service, sleep } from '@hookline/core';
import { startDispatcher } from '@hookline/dispatcher';
import { startRecorder } from '@hookline/recorder';
import { openRegistry } from '@hookline/registry';
import { startRouter } from '@hookline/router';
import { startScheduler } from '@hookline/scheduler';
import { silentLogger as logger } from '@hookline/testkit/fake-clock';
import type { SeenRequest } from '@hookline/testkit/guarantees';
import { Registry as Metrics } from 'prom-client';
import { connect } from './connection.ts';
import type { World } from './world.ts';

/** In the order in which they stop. */
const STARTS = { router: startRouter, scheduler: startScheduler, dispatcher: startDispatcher, recorder: startRecorder };
export const ROLES = Object.keys(STARTS);

const SESSION_MS = 4 * SECOND;

/** The real services in one simulated process. A crash stops its clock, and with that everything in it. */
export function startProcess(world: World, roles: readonly string[]) {
  const { dice, weather } = world;
  let alive = true;
  const after: Clock['after'] = (delayMs, callback) => world.clock.after(delayMs, () => alive && callback());
  const clock: Clock = { now: world.clock.now, after, soon: (callback) => void after(0, callback) };
  const connection = connect(world, clock);
  const sent: SeenRequest[] = [];
  const history = {
    kind: 'server',
    trouble: () => undefined,
    async recordBundles(values: Buffer[]) {
      const facts = values.flatMap((value) => decodeBundle<Fact>(value));
      await sleep(clock, dice.between(1, 50));
      const failing = weather.historyDown || dice.chance(weather.failedWrites);
      world.history.record(failing ? facts.slice(0, dice.between(0, facts.length)) : facts);
      if (failing) throw new HooklineError('HISTORY_UNAVAILABLE', 'a simulated failure');
      return { stored: facts.length, held: [], foreign: 0 };
    },
  };
  const { topics, scheduleMs, maxEventBytes, masterKey, leaseMs } = world;
  const ports = { log: world.tamper(connection.log), topics, clock, logger };

  const services = (async (): Promise<Service[]> => {
    const config = await openRegistry({ ...ports, masterKey, leaseMs });
    const sender = world.receivers.sender(clock, sent);
    const settings = { scheduleMs, maxEventBytes, alertAfterMs: 5 * SECOND };
    const deps = { ...ports, ...settings, config, sender, history, random: dice.random, metrics: new Metrics() };
    return [...(await Promise.all(roles.map((role) => STARTS[role](deps)))), config];
  })();

  const cutOff = () => {
    for (const request of sent) request.cutOff = true;
  };
  return {
    crash() {
      alive = false;
      cutOff();
      world.clock.after(SESSION_MS, () => Promise.all(connection.consumers.map((consumer) => consumer.close())));
    },
    async stop() {
      const outages = weather.outages;
      const wasDown = weather.down;
      for (const service of await services) await service.stop();
      // A stop does not wait for ever for a log that is down, and what it could not write is done again.
      if (wasDown || weather.outages > outages) cutOff();
      alive = false;
    },
  };
}
