export { openHistory } from './open-history.ts';
export type * from './port.ts';
export { DEFAULT_HISTORY_RETENTION } from './schema/retention.ts';
