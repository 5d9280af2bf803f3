import { createStore } from '../ui/store.ts';

const ITEM = 'hookline.key';

/** Each tab keeps the key that it signed in with; a new tab starts with the one that was last remembered. */
export const sessionKey = createStore(sessionStorage.getItem(ITEM) ?? localStorage.getItem(ITEM));

/** Set when the server ended the session, so that the sign-in form can say why it is back. */
export const sessionExpired = createStore(false);

export function signIn(key: string, { remember }: { remember: boolean }): void {
  sessionStorage.setItem(ITEM, key);
  if (remember) localStorage.setItem(ITEM, key);
  sessionExpired.set(false);
  sessionKey.set(key);
}

export function signOut(): void {
  sessionStorage.removeItem(ITEM);
  if (localStorage.getItem(ITEM) === sessionKey.get()) localStorage.removeItem(ITEM);
  sessionKey.set(null);
}

/** Sign-in and portal links carry a short-lived key as `#key=…`. It leaves the address bar and the history at once. */
export function signInFromLink(): void {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (!key) return;
  history.replaceState(null, '', location.pathname + location.search);
  signIn(key, { remember: true });
}
