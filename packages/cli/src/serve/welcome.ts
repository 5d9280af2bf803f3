import { type Logger, messageOf } from '@hookline/core';
import { layoutOf } from '../data-folder/layout.ts';
import type { Settings } from '../settings/check.ts';
import { SETTINGS } from '../settings/table.ts';
import { userPath } from '../settings/user-path.ts';
import { colors } from '../terminal/colors.ts';
import { shellWord } from '../terminal/inert.ts';
import { PROGRAM, print } from '../terminal/print.ts';
import { logsText } from './logger.ts';
import type { Server } from './server.ts';

/** Tells a newcomer where things are and what to try. A link that signs in goes to a terminal, and never to a log. */
export async function welcome(server: Server, settings: Settings, logger: Logger): Promise<void> {
  const { url, needs } = server;
  const folder = layoutOf(settings.dataDir);
  const stores = {
    log: settings.kafkaBrokers ? `Kafka at ${settings.kafkaBrokers.join(',')}` : `embedded, in ${folder.log}`,
    history: settings.clickhouseUrl
      ? `ClickHouse at ${new URL(settings.clickhouseUrl).host}`
      : needs.history && `embedded, in ${folder.history}`,
  };
  if (!needs.roles.has('api')) return logger.info({ url, ...stores }, 'ready');

  const keyIn = settings.apiKey ? 'HOOKLINE_API_KEY' : folder.apiKey;
  const elsewhere = settings.dataDir !== userPath(SETTINGS.dataDir.default) && !process.env.HOOKLINE_DATA_DIR;
  const hookline = elsewhere ? `${PROGRAM} --data-dir ${shellWord(settings.dataDir)}` : PROGRAM;
  const firstEvent = `echo '{"event":"hello.world","data":{}}' | ${hookline} send -`;
  if (!logsText(settings)) return logger.info({ url, ...stores, keyIn, try: firstEvent }, 'ready');

  const link = process.stdout.isTTY && (await server.signInLink?.().catch((error) => `none: ${messageOf(error)}`));
  const row = (name: string, text: string) => `  ${colors.dim(name.padEnd(11))}${text}`;
  print(
    '',
    `  ${colors.bold('Hookline is ready')} at ${colors.cyan(url)}`,
    '',
    ...(link ? [row('Sign in', `${colors.cyan(link)} ${colors.dim('(for an hour)')}`)] : []),
    row('Admin key', `in ${keyIn}`),
    row('Log', stores.log),
    row('History', stores.history ?? 'none'),
    '',
    row('Receive', `${hookline} listen`),
    row('Publish', firstEvent),
    '',
  );
}
