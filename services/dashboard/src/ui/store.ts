import { useSyncExternalStore } from 'react';

/** One value that lives outside React, and a hook that follows it. */
export function createStore<T>(initial: T) {
  let value = initial;
  const listeners = new Set<() => void>();
  const get = () => value;
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  return {
    get,
    subscribe,
    useValue: () => useSyncExternalStore(subscribe, get),
    set(next: T) {
      value = next;
      for (const listener of listeners) listener();
    },
  };
}
