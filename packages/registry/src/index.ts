export * from './keys/port.ts';
export { openRegistry } from './open.ts';
export type { Page, PageRequest } from './paging.ts';
export type * from './port.ts';
export * from './refusal.ts';
export * from './replays/port.ts';
export type * from './rules/port.ts';
export type * from './webhooks/port.ts';
