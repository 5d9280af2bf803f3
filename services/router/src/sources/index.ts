export * from './file.ts';
export * from './readers.ts';
export * from './start-sources.ts';
