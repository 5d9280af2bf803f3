import type { SettingName } from '../settings/table.ts';

/** Takes the options by their camel-case names, then the arguments. */
export type Action = (options: never, ...args: never[]) => Promise<void>;

/** A command as its help and the manual describe it. Its code is loaded only when it runs. */
export interface CommandSpec {
  /** Its name and arguments: `show <id>`. */
  usage: string;
  aliases?: string[];
  summary: string;
  details?: string;
  /**
   * The help of each flag. The value's placeholder says how it is read: `<n>`, `<rate>`, `<duration>`, `<time>` (in the
   * past), `<when>` (in the future) and `<…>...` (may be repeated). Any other is text.
   */
  options?: Record<string, string>;
  /** The settings that it takes as flags; by default those that find the API. */
  settings?: readonly SettingName[];
  /** Each without the leading `hookline`. */
  examples?: string[];
  commands?: CommandSpec[];
  load?: () => Promise<Action>;
}

export const CONNECTION_SETTINGS = ['url', 'apiKey', 'dataDir'] as const;
