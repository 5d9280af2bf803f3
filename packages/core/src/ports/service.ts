type LogLine = (fields: object, message: string) => void;

/** The part of pino that the services use. */
export interface Logger {
  debug: LogLine;
  info: LogLine;
  warn: LogLine;
  error: LogLine;
}

/** Anything that `/readyz` asks about. */
export interface Checked {
  /** What keeps it from working now, in words for an operator; `undefined` when all is well. */
  trouble(): string | undefined;
}

/** A running role. */
export interface Service extends Checked {
  /** Finishes the work in hand, commits and leaves. */
  stop(): Promise<void>;
}

/** A failure of infrastructure or of its set-up. The message is one line that an operator can act on. */
export class HooklineError extends Error {
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = 'HooklineError';
  }
}

export const messageOf = (error: unknown): string => (error as Error | undefined)?.message ?? String(error);
