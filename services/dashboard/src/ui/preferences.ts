import type { Zone } from '../text/times.ts';
import { createStore } from './store.ts';

function preference<T extends string>(name: string, choices: readonly [T, ...T[]]) {
  const item = `hookline.${name}`;
  const store = createStore(choices.find((choice) => choice === localStorage.getItem(item)) ?? choices[0]);
  store.subscribe(() => localStorage.setItem(item, store.get()));
  return store;
}

export const zonePreference = preference<Zone>('zone', ['local', 'utc']);
export const themePreference = preference('theme', ['system', 'light', 'dark']);

const applyTheme = () => document.documentElement.setAttribute('data-theme', themePreference.get());
themePreference.subscribe(applyTheme);
applyTheme();
