import { formatDuration, type Logger, SECOND } from '@hookline/core';
import { reportFailure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { checkSettings, type Settings } from '../settings/check.ts';
import { readVariables } from '../settings/gather.ts';
import { mistypedSettings } from '../settings/mistyped.ts';
import { warn } from '../terminal/print.ts';
import { collectLessOften } from './heap.ts';
import { createLogger } from './logger.ts';
import { launchServer } from './server.ts';
import { stopSignal, whenAborted } from './signals.ts';
import { welcome } from './welcome.ts';

const STOP_MARGIN_MS = 15 * SECOND;

/** Nothing catches an unexpected error: a broken invariant crashes the process, and the log holds what was under way. */
export async function serve(options: CommonOptions): Promise<void> {
  const signal = stopSignal();
  collectLessOften();
  for (const warning of mistypedSettings(readVariables())) warn(warning);
  const settings = checkSettings(options.settings);
  if (options.json) settings.logFormat = 'json';
  const logger = await createLogger(settings);
  const server = launchServer(settings, logger);
  const stopAsked = whenAborted(signal);
  try {
    const started = await Promise.race([server.ready, stopAsked]);
    if (started) await welcome(started, settings, logger);
    await stopAsked;
    logger.info({ reason: signal.reason }, 'stopping: finishing the attempts under way');
  } catch (error) {
    reportFailure(error as Error);
  }
  await stopInTime(server, settings, logger);
  if (!process.exitCode) logger.info({}, 'stopped');
  process.exit();
}

/** Work that cannot be committed in time stays in the log, and is done again by the next process. */
export async function stopInTime(server: { stop(): Promise<void> }, settings: Settings, logger: Logger): Promise<void> {
  const limitMs = settings.stopTimeout ?? settings.timeout + STOP_MARGIN_MS;
  const deadline = setTimeout(() => {
    logger.error(
      {},
      `could not finish within ${formatDuration(limitMs)}; nothing is lost, but attempts may be repeated`,
    );
    process.exit(1);
  }, limitMs);
  await server.stop().catch(reportFailure);
  clearTimeout(deadline);
}
