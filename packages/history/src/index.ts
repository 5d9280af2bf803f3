export type * from './port.ts';
export { DEFAULT_HISTORY_RETENTION } from './retention.ts';
