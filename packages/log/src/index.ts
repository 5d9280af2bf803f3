export * from './consuming/consume-in-order.ts';
export * from './consuming/counters.ts';
export * from './consuming/entries.ts';
export * from './consuming/feed.ts';
export * from './consuming/group-reader.ts';
export * from './consuming/keep-trying.ts';
export type * from './port.ts';
