import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** The machine's own Chromium, kept from calling home. */
export function launchChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
  const executablePath = process.env.HOOKLINE_TEST_CHROMIUM || onPath;
  if (!executablePath) {
    throw new Error('Install Chromium (apt install chromium), or name its program in HOOKLINE_TEST_CHROMIUM.');
  }
  const quiet = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
  return chromium.launch({ executablePath, args: [...quiet, '--disable-gpu', '--no-first-run'] });
}
