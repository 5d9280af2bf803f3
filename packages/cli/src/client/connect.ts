import { layoutOf, readSmallFile } from '../data-folder/layout.ts';
import { readRunningServer } from '../data-folder/running-server.ts';
import { Failure } from '../program/failure.ts';
import type { GivenSettings } from '../settings/gather.ts';
import { SETTINGS } from '../settings/table.ts';
import { userPath } from '../settings/user-path.ts';
import { Api } from './api.ts';

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** The API that the settings name, or else the local server's. The folder's key goes to no other machine. */
export function connect({ settings }: { settings: GivenSettings }): Api {
  const folder = layoutOf(userPath(settings.dataDir?.text.trim() ?? SETTINGS.dataDir.default));
  const local = () => readRunningServer(folder)?.url;
  const port = Number(settings.port?.text) || SETTINGS.port.default;
  const address = settings.url?.text.trim() ?? local() ?? `http://127.0.0.1:${port}`;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new Failure(`${settings.url?.from} must be an http:// or https:// URL, such as http://127.0.0.1:8420`);
  }
  const url = new URL(address);
  if (settings.apiKey) return new Api(url, settings.apiKey.text.trim());
  const isLocal = LOOPBACK.test(url.hostname) || url.origin === local();
  return new Api(url, isLocal ? readSmallFile(folder.apiKey) : undefined);
}
