import { BoundedMap } from './bounded-map.ts';
import type { TlsPeer } from './connecting/tls.ts';
import type { Connection } from './http/connection.ts';
import { hostOf, pathOf, portOf } from './url-parts.ts';

/** An origin as the tenants of one guard scope see it. Sockets are shared within a route, and never between two. */
export interface Route extends TlsPeer {
  readonly origin: URL;
  readonly port: number;
  readonly secure: boolean;
  /** The most recently freed is last. */
  readonly idle: Connection[];
  lastGood?: string;
}

export interface Target {
  readonly route: Route;
  readonly path: string;
}

const CACHED_URLS = 250_000;

/** Gives a URL's target for a guard scope, and parses each URL once. Throws for text that is no URL. */
export function createTargets(): (url: string, scope: string) => Target {
  const targetsByScope = new Map<string, Map<string, Target>>();
  const routes = new BoundedMap<string, Route>(CACHED_URLS);

  function parse(text: string, scope: string): Target {
    const url = new URL(text);
    const key = `${url.origin} ${scope}`;
    const secure = url.protocol === 'https:';
    const route = routes.get(key) ?? {
      origin: new URL(url.origin),
      host: hostOf(url),
      port: portOf(url),
      secure,
      idle: [],
    };
    routes.set(key, route);
    const target = { route, path: pathOf(text, url) };
    const targets = targetsByScope.get(scope) ?? new BoundedMap(CACHED_URLS);
    targetsByScope.set(scope, targets.set(text, target));
    return target;
  }

  return (url, scope) => targetsByScope.get(scope)?.get(url) ?? parse(url, scope);
}
