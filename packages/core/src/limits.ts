const KB = 1024;
const MB = 1024 * KB;

/** The sizes that Hookline accepts and keeps. */
export const limits = {
  /** The default of `HOOKLINE_MAX_EVENT_BYTES`. */
  eventBytes: MB,
  requestBytes: 16 * MB,
  requestEvents: 10_000,
  /** Of an event's type, tenant and id. */
  nameLength: 255,
  answerHeaderBytes: 64 * KB,
  /** Of an answer, in history. */
  storedHeaderBytes: 8 * KB,
  storedBodyBytes: 4 * KB,
  /** A record that holds many entries is closed at this size. A larger entry gets a record of its own. */
  bundleBytes: 512 * KB,
} as const;
