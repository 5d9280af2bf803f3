export type * from './candidates.ts';
export { type ListedDeadLetter, listDeadLetters } from './dlq/letters.ts';
export * from './fate.ts';
export * from './planner.ts';
export * from './spans.ts';
export * from './walk.ts';
