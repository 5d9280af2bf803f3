import type { CommandSpec } from '../program/spec.ts';
import { audit, dashboard, keys, portalLink } from './access.ts';
import { deliveries, dlq, holds, replays } from './deliveries.ts';
import { events, send } from './events.ts';
import { backup, masterKey, restore, sql, status, topics } from './operating.ts';
import { demo, listen, serve } from './running.ts';
import { webhooks } from './webhooks.ts';

/** Every command, under its heading in the help. These files import nothing heavy, so that help is quick. */
export const COMMANDS: Record<string, CommandSpec[]> = {
  Run: [serve, demo, listen, send],
  Operate: [status, webhooks, deliveries, events, replays, dlq, holds, sql],
  Access: [dashboard, portalLink, keys, audit],
  Maintain: [topics, backup, restore, masterKey],
};
