export * from './decoder.ts';
export * from './framing.ts';
export type { RegistrySettings } from './registry/client.ts';
