export type { RecorderDeps } from './deps.ts';
export { recorderGroup, startRecorder } from './recorder.ts';
