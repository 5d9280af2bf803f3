export type { DispatcherDeps } from './deps.ts';
export * from './dispatcher.ts';
