export type { ReplayerDeps } from './deps.ts';
export { startReplayer } from './replayer.ts';
