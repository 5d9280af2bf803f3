import type { Logger, Service } from '@hookline/core';
import { collectDefaultMetrics, Gauge, Registry as Metrics } from 'prom-client';
import { announceServer } from '../data-folder/running-server.ts';
import type { Settings } from '../settings/check.ts';
import type { Role } from '../settings/kinds.ts';
import { FrontDoor } from './front-door.ts';
import { Health, isReady } from './health.ts';
import { type Needs, needsOf } from './needs.ts';
import { type Launch, partsOf } from './parts.ts';
import { STARTERS, STOPS_WITH } from './roles.ts';
import { Shutdown } from './shutdown.ts';

export interface Server {
  url: string;
  needs: Needs;
  /** Both are present with the api role. */
  adminKey?: string;
  signInLink?(): Promise<string>;
}

/**
 * One Hookline process, from its settings. `stop` may be called at any time: it gives up a start that is still waiting
 * and stops whatever has been started, so it also clears up after a start that failed.
 */
export function launchServer(settings: Settings, logger: Logger): { ready: Promise<Server>; stop(): Promise<void> } {
  const needs = needsOf(settings);
  const health = new Health(needs.roles);
  const shutdown = new Shutdown();
  return {
    ready: shutdown.after(start({ settings, needs, logger, metrics: createMetrics(health), health, shutdown })),
    stop() {
      health.phase = 'stopping';
      return shutdown.run();
    },
  };
}

async function start(launch: Launch): Promise<Server> {
  const { settings, needs, logger, metrics, health, shutdown } = launch;
  const { roles } = needs;
  const parts = partsOf(launch);
  // These check their own settings, which must be sound before anything is written.
  if (settings.sources || settings.schemaRegistryUrl) await parts.readers();
  if (roles.has('dispatcher') || roles.has('api')) await parts.sender();

  const door = new FrontDoor({ health, metrics, hasApi: roles.has('api') });
  const url = await door.open(settings);
  shutdown.add('port', () => door.close());
  const folder = needs.folder ? (await import('../data-folder/claim.ts')).claimDataFolder(settings.dataDir) : undefined;
  shutdown.add('folder', () => folder?.release());
  const adminKey = roles.has('api') ? parts.adminKey() : undefined;
  if (folder) announceServer(folder, url);
  logger.info({ url, roles: [...roles] }, 'listening');

  async function run<Running extends Service>(role: Role, starting: Promise<Running>): Promise<Running> {
    const service = await starting;
    shutdown.add(STOPS_WITH[role], () => service.stop());
    health.watch(role, service);
    return service;
  }
  const stores = [parts.ports(), needs.history && parts.history()];
  const startingApi = roles.has('api') ? run('api', STARTERS.api(parts)) : undefined;
  const others = [...roles].filter((role) => role !== 'api').map((role) => run(role, STARTERS[role](parts)));
  await Promise.all([...stores, startingApi, ...others].map((work) => work && shutdown.after<unknown>(work)));
  shutdown.signal.throwIfAborted();

  const api = await startingApi;
  if (api) door.admit(api.handle);
  health.phase = 'running';
  return { url, needs, adminKey, signInLink: api && (() => api.signInLink(settings.publicUrl ?? url)) };
}

function createMetrics(health: Health): Metrics {
  const metrics = new Metrics();
  // The default precision of 10 ms would wake an idle process a hundred times a second.
  collectDefaultMetrics({ register: metrics, eventLoopMonitoringPrecision: 100 });
  new Gauge({
    name: 'hookline_ready',
    help: '1 while /readyz answers 200.',
    registers: [metrics],
    collect() {
      this.set(Number(isReady(health.readiness())));
    },
  });
  return metrics;
}
