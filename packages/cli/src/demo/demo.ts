import { MINUTE, SECOND, sleep, systemClock } from '@hookline/core';
import { type Delivery, NDJSON } from '@hookline/wire';
import type { Api } from '../client/api.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { stopSignal } from '../serve/signals.ts';
import { colors } from '../terminal/colors.ts';
import { shellWord } from '../terminal/inert.ts';
import { PROGRAM, print, printJsonLine } from '../terminal/print.ts';
import { type Columns, printTable, state } from '../terminal/table.ts';
import { Fates, isFinal, receiverOf } from './fates.ts';
import { MAIN_RECEIVERS, MORE_RECEIVERS } from './receivers.ts';
import { anyEvent, firstRound, fullMix } from './sample-events.ts';
import { DEMO_SCHEDULE, onStage, type Stage } from './stage.ts';

const LOOK_EVERY_MS = 400;
const LOOKS_AN_EVENT = 4;
const LOOKS_A_REMINDER = 60;
const ROUND_LIMIT_MS = 2 * MINUTE;

const SUMMARY: Columns<Delivery> = {
  RECEIVER: receiverOf,
  EVENT: ({ event }) => event,
  STATUS: ({ status }) => state(status),
  ATTEMPTS: ({ attemptCount }) => attemptCount,
  CODE: ({ code }) => code,
};

export async function demo({ settings, once, json = false }: CommonOptions & { once?: true }): Promise<void> {
  const signal = stopSignal();
  const receivers = once ? MAIN_RECEIVERS : [...MAIN_RECEIVERS, ...MORE_RECEIVERS];
  await onStage(settings, receivers, async (stage) => {
    if (json) printJsonLine({ url: stage.server.url, dataDir: stage.dataDir });
    else {
      print(
        `${colors.bold('Hookline demo')}: six attempts, ${DEMO_SCHEDULE.replaceAll(',', ', ')} apart, to these receivers.`,
        '',
      );
      print(...receivers.map(({ name, webhook }) => `  ${name.padEnd(8)} ${colors.dim(webhook.description)}`), '');
    }
    await (once ? playOnce : playOn)(stage, json, signal);
  });
}

async function publish(api: Api, events: string[]): Promise<string[]> {
  const { ids = [] } = await api.call('publish', { bytes: { type: NDJSON, content: Buffer.from(events.join('\n')) } });
  return ids;
}

async function playOnce({ api }: Stage, json: boolean, signal: AbortSignal): Promise<void> {
  const fates = new Fates(api, json);
  const ids = await publish(api, firstRound());
  fates.watch(ids);
  const deadline = Date.now() + ROUND_LIMIT_MS;
  let deliveries: Delivery[] = [];
  while (deliveries.filter(isFinal).length < ids.length) {
    if (signal.aborted) throw new Failure('Stopped before the end.');
    if (Date.now() > deadline) throw new Failure(`The deliveries did not end within ${ROUND_LIMIT_MS / SECOND} s.`);
    await sleep(systemClock, LOOK_EVERY_MS, signal);
    deliveries = await fates.update();
  }
  deliveries.sort((one, other) => one.attemptCount - other.attemptCount);
  if (json) return printJsonLine({ summary: deliveries });
  print('', colors.bold('Summary'));
  printTable(SUMMARY, deliveries);
  print('', `Explore the same in the dashboard: ${PROGRAM} demo`, `Run your own:                     ${PROGRAM} serve`);
}

async function playOn({ api, server, dataDir }: Stage, json: boolean, signal: AbortSignal): Promise<void> {
  const fates = new Fates(api, json);
  // These fill the dashboard, and are too many to follow by eye.
  await publish(api, [...fullMix(), ...fullMix(), ...fullMix()]);
  fates.watch(await publish(api, firstRound()));
  for (let look = 0; !signal.aborted; look++) {
    if (look % LOOKS_A_REMINDER === 0 && !json) {
      const link = process.stdout.isTTY ? await server.signInLink?.() : server.url;
      const command = `${PROGRAM} --data-dir ${shellWord(dataDir)} status`;
      print(
        ...(look ? [''] : []),
        `  Dashboard  ${colors.cyan(link)}`,
        `  Commands   ${command}`,
        '  Stop       Ctrl-C',
        '',
      );
    }
    if (look % LOOKS_AN_EVENT === LOOKS_AN_EVENT - 1) fates.watch(await publish(api, [anyEvent()]));
    await fates.update();
    await sleep(systemClock, LOOK_EVERY_MS, signal);
  }
}
