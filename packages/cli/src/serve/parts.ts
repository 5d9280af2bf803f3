import { type Logger, systemClock, topicNames } from '@hookline/core';
import { createGuard } from '@hookline/sender/guard/index';
import type { Registry as Metrics } from 'prom-client';
import { folderApiKey, masterKeysOf } from '../data-folder/keys.ts';
import { layoutOf } from '../data-folder/layout.ts';
import type { Settings } from '../settings/check.ts';
import { awaitTopics } from './await-topics.ts';
import type { Health } from './health.ts';
import type { Needs } from './needs.ts';
import { openLog, openRegistryOn, topicSpecs } from './open-log.ts';
import type { Shutdown } from './shutdown.ts';

export interface Launch {
  settings: Settings;
  needs: Needs;
  logger: Logger;
  metrics: Metrics;
  health: Health;
  shutdown: Shutdown;
}

function once<Part>(open: () => Promise<Part>): () => Promise<Part> {
  let part: Promise<Part> | undefined;
  return () => (part ??= open());
}

/** What the roles share. Each part is loaded and opened on first use, once, and is then watched and stopped. */
export function partsOf(launch: Launch) {
  const { settings, needs, logger, metrics, health, shutdown } = launch;
  const { signal } = shutdown;
  const topics = topicNames(settings.topicPrefix);
  const guard = createGuard({ allowNetworks: settings.allowNetworks ?? [], allowHttp: settings.allowHttp });

  const ports = once(async () => {
    const masterKeys = masterKeysOf(settings);
    const log = await openLog(settings, logger);
    shutdown.add('stores', () => log.close());
    await awaitTopics(log, topicSpecs(settings), { health, logger, signal });
    const registry = await openRegistryOn(log, settings, { ...masterKeys, logger, signal });
    shutdown.add('registry', () => registry.stop());
    health.watch('registry', registry);
    return { log, topics, registry, config: registry, clock: systemClock, logger, metrics };
  });

  const history = once(async () => {
    const { openHistory } = await import('@hookline/history');
    const { historyBodyRetention: bodiesMs, historyRowRetention: rowsMs } = settings;
    const opened = await openHistory({
      ...(settings.clickhouseUrl ? { url: settings.clickhouseUrl } : { dir: layoutOf(settings.dataDir).history }),
      // Only a recorder applies retention, so that a process with other settings does not undo it.
      retention: needs.roles.has('recorder') ? { bodiesMs: Math.min(bodiesMs, rowsMs), rowsMs } : undefined,
      logger,
    });
    shutdown.add('stores', () => opened.close());
    health.watch('history', opened);
    return opened;
  });

  const withHistory = once(async () => {
    const [opened, shared] = await Promise.all([history(), ports()]);
    const recorderGroup = async () => (await import('@hookline/recorder')).recorderGroup(topics, opened);
    return { ...shared, history: opened, recorderGroup };
  });

  const sender = once(async () => {
    const { createSender } = await import('@hookline/sender');
    const { timeout: timeoutMs, proxyUrl, extraCa, dnsServers, maxSockets: capacity } = settings;
    const created = createSender({ timeoutMs, guard, proxyUrl, extraCa, dnsServers, capacity });
    shutdown.add('stores', () => created.close());
    return created;
  });

  const readers = once(async () => (await import('./sources.ts')).readersOf(settings));
  const adminKey = () => settings.apiKey ?? folderApiKey(layoutOf(settings.dataDir));

  return { ...launch, guard, ports, history, withHistory, sender, readers, adminKey };
}
export type Parts = ReturnType<typeof partsOf>;
