export * from './record-reader.ts';
export * from './router.ts';
