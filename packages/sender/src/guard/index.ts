export { createGuard, type Guard, type GuardSettings } from './guard.ts';
export { type AllowedNetwork, parseAllowNetworks } from './networks.ts';
