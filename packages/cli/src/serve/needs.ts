import { masterKeyRequired } from '../data-folder/keys.ts';
import { badSetting, type Settings } from '../settings/check.ts';
import { ROLES, type Role } from '../settings/kinds.ts';

/** What a process runs and opens. */
export interface Needs {
  roles: ReadonlySet<Role>;
  history: 'embedded' | 'server' | undefined;
  /** False when it keeps nothing on disk, so that such processes can share a directory or run on a read-only one. */
  folder: boolean;
}

const HISTORY_USERS: readonly Role[] = ['api', 'replayer', 'recorder'];

/** Refuses settings that cannot work together. */
export function needsOf(settings: Settings): Needs {
  const roles = new Set(settings.roles);
  const usesHistory = HISTORY_USERS.some((role) => roles.has(role));
  // Nobody else fills an embedded history or erases from it, and a part of the history must not pass for the whole.
  if (usesHistory && !settings.clickhouseUrl) roles.add('recorder').add('replayer');

  if (settings.kafkaBrokers && !settings.masterKey) throw masterKeyRequired();
  const missing = ROLES.filter((role) => !roles.has(role));
  if (!settings.kafkaBrokers && missing.length > 0) {
    throw badSetting(
      `HOOKLINE_ROLES leaves out ${missing.join(', ')}, and no other process can read the embedded log: ` +
        'run every role, or set HOOKLINE_KAFKA_BROKERS.',
    );
  }

  const asksServer = usesHistory || roles.has('dispatcher');
  const history = settings.clickhouseUrl ? (asksServer ? 'server' : undefined) : usesHistory ? 'embedded' : undefined;
  const folder = !settings.kafkaBrokers || history === 'embedded' || (roles.has('api') && !settings.apiKey);
  return { roles, history, folder };
}
