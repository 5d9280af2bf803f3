export { createResolver, type Resolver } from './dns/resolver.ts';
export * from './guard/index.ts';
export { type ClosableSender, createSender, type SenderOptions } from './sender.ts';
