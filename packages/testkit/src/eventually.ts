import { setTimeout as sleep } from 'node:timers/promises';

const assertionsMade = () => globalThis.expect?.getState().assertionCalls ?? 0;

/**
 * Calls `check` until it passes, and gives its result. It fails by throwing, as `expect` does, or by giving `false`,
 * `null` or `undefined`. A check that makes jest assertions, and throws at none, passes without a result.
 */
export async function eventually<T>(check: () => T | Promise<T>, { timeoutMs = 30_000, intervalMs = 20 } = {}) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      const before = assertionsMade();
      const result = await check();
      if (result === undefined ? assertionsMade() > before : result !== false && result !== null) return result;
      throw new Error(`still ${result} after ${timeoutMs} ms: ${check}`);
    } catch (error) {
      if (performance.now() >= deadline) throw error;
    }
    await sleep(intervalMs);
  }
}
