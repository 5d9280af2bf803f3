import type { Logger } from '@hookline/core';
import pino from 'pino';
import type { Settings } from '../settings/check.ts';
import { inertLines } from '../terminal/inert.ts';

/** Nothing is meant to log these. This catches an object that carries one along. */
const SECRET_FIELDS = ['secret', 'password', 'authorization', 'apiKey', 'masterKey'].flatMap((name) => [
  name,
  `*.${name}`,
]);

export const logsText = ({ logFormat }: Pick<Settings, 'logFormat'>): boolean =>
  logFormat ? logFormat === 'text' : Boolean(process.stdout.isTTY);

/** Writes to standard output at once, so that a crash loses no line. */
export async function createLogger(settings: Pick<Settings, 'logLevel' | 'logFormat'>): Promise<Logger> {
  const options = {
    level: settings.logLevel,
    redact: SECRET_FIELDS,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level: string) => ({ level }) },
  };
  if (!logsText(settings)) return pino<never>(options);

  const { prettyFactory } = await import('pino-pretty');
  const colorize = Boolean(process.stdout.isTTY) && process.stdout.hasColors();
  const pretty = prettyFactory({ colorize, singleLine: true, ignore: 'pid,hostname', translateTime: 'SYS:HH:MM:ss' });
  // A line may quote a receiver or a producer, so each of its texts is made inert before it is coloured.
  const parse = (line: string) =>
    JSON.parse(line, (_, value) => (typeof value === 'string' ? inertLines(value) : value));
  const output = pino.destination({ sync: true });
  return pino<never>(options, { write: (line) => output.write(pretty(parse(line))) });
}
