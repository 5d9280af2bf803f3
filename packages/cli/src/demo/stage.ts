import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HooklineError } from '@hookline/core';
import { Api } from '../client/api.ts';
import { createLogger } from '../serve/logger.ts';
import { stopInTime } from '../serve/serve.ts';
import { launchServer, type Server } from '../serve/server.ts';
import { checkSettings } from '../settings/check.ts';
import type { GivenSettings } from '../settings/gather.ts';
import { type SampleReceiver, startReceivers } from './receivers.ts';

export const DEMO_SCHEDULE = '1s,1s,1s,2s,2s';

export interface Stage {
  api: Api;
  server: Server;
  dataDir: string;
}

const fixed = (text: string) => ({ text, from: 'the demo' });

/**
 * Runs the play on a Hookline of its own, with the receivers registered, and clears everything away afterwards. Of the
 * user's settings it takes only the port and the admin key, so it never reaches their broker or their history.
 */
export async function onStage(
  given: GivenSettings,
  receivers: readonly SampleReceiver[],
  play: (stage: Stage) => Promise<void>,
) {
  const dataDir = mkdtempSync(join(tmpdir(), 'hookline-demo-'));
  process.once('exit', () => rmSync(dataDir, { recursive: true, force: true }));
  const settings = checkSettings({
    port: given.port,
    apiKey: given.apiKey,
    dataDir: fixed(dataDir),
    retrySchedule: fixed(DEMO_SCHEDULE),
    timeout: fixed('2s'),
    alertAfter: fixed('5s'),
    allowNetworks: fixed('127.0.0.1/32'),
    logLevel: fixed('error'),
  });
  const logger = await createLogger(settings);
  const secrets = new Map<string, string>();
  const host = await startReceivers(receivers, secrets);
  let launch = launchServer(settings, logger);
  try {
    const server = await launch.ready.catch((error: HooklineError) => {
      if (error.code !== 'CANNOT_LISTEN' || given.port) throw error;
      launch = launchServer({ ...settings, port: 0 }, logger);
      return launch.ready;
    });
    const api = new Api(new URL(server.url), server.adminKey);
    for (const { name, webhook } of receivers) {
      const { secret } = await api.call('createWebhook', { body: { ...webhook, url: `${host.url}/${name}` } });
      secrets.set(name, secret);
    }
    await play({ api, server, dataDir });
  } finally {
    await stopInTime(launch, settings, logger);
    host.close();
  }
}
