import { fileURLToPath } from 'node:url';
import type { Api } from '@hookline/api';
import type { Service } from '@hookline/core';
import { version } from '../../../../package.json';
import type { Role } from '../settings/kinds.ts';
import type { Parts } from './parts.ts';
import type { Stage } from './shutdown.ts';

/** Beside the bundle. */
const DASHBOARD_DIR = fileURLToPath(new URL('dashboard', import.meta.url));

/** Each role loads its code while the stores open, and then waits only for the parts that it uses. */
export const STARTERS = {
  async api(parts: Parts): Promise<Api> {
    const { settings, guard, health } = parts;
    const { startApi } = await import('@hookline/api');
    return startApi({
      ...(await parts.withHistory()),
      sender: await parts.sender(),
      reread: (await parts.readers()).reread,
      guard,
      adminKey: parts.adminKey(),
      maxEventBytes: settings.maxEventBytes,
      publicUrl: settings.publicUrl,
      dashboardDir: DASHBOARD_DIR,
      version,
      troubles: () => health.readiness().troubles,
    });
  },

  async router(parts: Parts): Promise<Service> {
    const [{ startRouter }, { startSources }] = await Promise.all([
      import('@hookline/router'),
      import('@hookline/router/sources/index'),
    ]);
    const readers = await parts.readers();
    const deps = { ...(await parts.ports()), maxEventBytes: parts.settings.maxEventBytes };
    const services = [startRouter({ ...deps, read: readers.events }), startSources({ ...deps, readers })];
    return {
      trouble: () => services.map((service) => service.trouble()).find(Boolean),
      stop: async () => void (await Promise.all(services.map((service) => service.stop()))),
    };
  },

  async dispatcher(parts: Parts): Promise<Service> {
    const { startDispatcher } = await import('@hookline/dispatcher');
    const { retrySchedule: scheduleMs, alertAfter: alertAfterMs } = parts.settings;
    return startDispatcher({
      ...(await parts.ports()),
      sender: await parts.sender(),
      random: Math.random,
      scheduleMs,
      alertAfterMs,
      // Asked only when it is needed, so that no delivery waits for history to open.
      history: parts.needs.history && { lastSuccesses: async (asked) => (await parts.history()).lastSuccesses(asked) },
    });
  },

  async scheduler(parts: Parts): Promise<Service> {
    const { startScheduler } = await import('@hookline/scheduler');
    return startScheduler({ ...(await parts.ports()), scheduleMs: parts.settings.retrySchedule });
  },

  async recorder(parts: Parts): Promise<Service> {
    const { startRecorder } = await import('@hookline/recorder');
    return startRecorder(await parts.withHistory());
  },

  async replayer(parts: Parts): Promise<Service> {
    const { startReplayer } = await import('@hookline/replayer');
    return startReplayer(await parts.withHistory());
  },
};

export const STOPS_WITH: Record<Role, Stage> = {
  api: 'intake',
  router: 'intake',
  scheduler: 'intake',
  replayer: 'intake',
  dispatcher: 'attempts',
  recorder: 'recording',
};
