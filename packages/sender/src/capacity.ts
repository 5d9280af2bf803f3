import { readFileSync } from 'node:fs';

/** For the log, history, the API's own clients and Node itself. */
const RESERVED_DESCRIPTORS = 256;
/** Below the 28,000 local ports that Linux offers for one destination. */
const MOST_SOCKETS = 16_384;
/** What Node gets on macOS. Windows has no such limit. */
const LIMIT_OFF_LINUX = 10_240;

/** Half of what is not reserved, since a request that is still connecting may try two addresses at once. */
export function capacityFor(descriptorLimit: number): number {
  const spare = descriptorLimit - Math.min(RESERVED_DESCRIPTORS, descriptorLimit / 2);
  return Math.min(Math.floor(spare / 2), MOST_SOCKETS);
}

/** Node has already raised the soft limit as far as it may. */
export function descriptorLimit(): number {
  if (process.platform !== 'linux') return LIMIT_OFF_LINUX;
  return Number(/^Max open files +(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1] ?? Infinity);
}
