export { type Api, startApi } from './api.ts';
export type { ApiDeps } from './deps.ts';
