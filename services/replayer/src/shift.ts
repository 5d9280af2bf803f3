import { setMaxListeners } from 'node:events';
import { keepTrying } from '@hookline/log';
import type { ReplayerDeps, Shift } from './deps.ts';

export function beginShift(deps: ReplayerDeps, signal: AbortSignal, troubles: Map<string, string>): Shift {
  // Every replay in hand waits on this one signal.
  setMaxListeners(0, signal);
  return {
    ...deps,
    signal,
    persist(what, work, listener) {
      const onTrouble = (trouble?: string) => {
        if (trouble) troubles.set(what, trouble);
        listener?.(trouble);
      };
      return keepTrying({ ...deps, what, signal, onTrouble }, work).finally(() => troubles.delete(what));
    },
  };
}

/** The result of `find` as soon as it is not empty, trying again at each change. Empty when the shift ends. */
export async function nextWork<Item>({ registry, signal }: Shift, find: () => Item[]): Promise<Item[]> {
  while (!signal.aborted) {
    const found = find();
    if (found.length > 0) return found;
    await new Promise<void>((resolve) => {
      const wake = () => {
        stopListening();
        signal.removeEventListener('abort', wake);
        resolve();
      };
      const stopListening = registry.onChange(wake);
      signal.addEventListener('abort', wake);
    });
  }
  return [];
}
