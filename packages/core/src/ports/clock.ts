/** Time, passed in so that hours of retries can run in milliseconds. Instants are milliseconds since the epoch. */
export interface Clock {
  now(): number;
  /** Calls back after `delayMs`. The result cancels the call. */
  after(delayMs: number, callback: () => void): () => void;
  /** Calls back once the I/O that is ready now has been handled. */
  soon(callback: () => void): void;
}

/** A number from 0 up to, not including, 1. For jitter, never for secrets. */
export type Random = () => number;

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: Date.now,
  after(delayMs, callback) {
    const timer = setTimeout(callback, Math.min(Math.max(delayMs, 0), LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
  soon: (callback) => void setImmediate(callback),
};

/** Resolves after `delayMs`, or as soon as `signal` aborts. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = () => {
      cancel();
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const cancel = clock.after(delayMs, wake);
    signal?.addEventListener('abort', wake);
  });
}

/** The work's result, or `undefined` when it takes longer than `limitMs`. The work itself goes on. */
export function within<T>(clock: Clock, limitMs: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(limitMs, () => resolve(undefined));
    work.then(resolve, reject).finally(cancel);
  });
}

/** Calls back every `intervalMs` until the result is called. */
export function every(clock: Clock, intervalMs: number, callback: () => void): () => void {
  const tick = () => {
    cancel = clock.after(intervalMs, tick);
    callback();
  };
  let cancel = clock.after(intervalMs, tick);
  return () => cancel();
}
