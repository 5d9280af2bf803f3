import { connect, isIPv6, type Socket } from 'node:net';
import { codeOf, Failure, failureOf } from '../failure.ts';
import { Opening } from './opening.ts';

/** Opens a stream to one IP address. */
export type Dial = (address: string, port: number, opening: Opening) => Promise<Socket>;

/** RFC 8305's head start for each address. */
const HEAD_START_MS = 250;
const MOST_ADDRESSES = 8;

export const endpointOf = (address: string, port: number) => `${isIPv6(address) ? `[${address}]` : address}:${port}`;

export const dialDirectly: Dial = (address, port, opening) => {
  opening.enter(`connecting to ${endpointOf(address, port)}; is a firewall dropping it?`);
  return opening.until(connect({ host: address, port, noDelay: true }), 'connect');
};

/** The one that worked last, then the two families in turn, so that a broken family costs one head start. */
export function inDialOrder(addresses: readonly string[], lastGood?: string): string[] {
  const six = addresses.filter((address) => isIPv6(address));
  const four = addresses.filter((address) => !isIPv6(address));
  const mixed = [lastGood, ...addresses.flatMap((_, index) => [four[index], six[index]])];
  const known = mixed.filter((address): address is string => addresses.includes(address as string));
  return [...new Set(known)].slice(0, MOST_ADDRESSES);
}

/**
 * The first address to connect. The next is tried when one fails or has had its head start. The oldest try goes on
 * beside the newest, whereas Node's `autoSelectFamily` drops it, and so fails on a link slower than the head start.
 */
export function race(addresses: readonly string[], port: number, opening: Opening, dial: Dial) {
  return new Promise<{ socket: Socket; address: string }>((resolve, reject) => {
    const untried = [...addresses];
    const running = new Set<Opening>();
    const failures: Failure[] = [];
    let timer: NodeJS.Timeout | undefined;

    function drop(lane: Opening | undefined) {
      if (lane && running.delete(lane)) lane.destroy();
    }

    async function tryNext() {
      clearTimeout(timer);
      const address = opening.cancelled ? undefined : untried.shift();
      if (address === undefined) {
        if (running.size === 0) reject(summaryOf(failures));
        return;
      }
      drop([...running][1]);
      const lane = new Opening(opening);
      running.add(lane);
      if (untried.length > 0) timer = setTimeout(tryNext, HEAD_START_MS);
      try {
        const socket = await dial(address, port, lane);
        if (!running.delete(lane)) return;
        clearTimeout(timer);
        running.forEach(drop);
        resolve({ socket, address });
      } catch (error) {
        if (!running.delete(lane)) return;
        lane.destroy();
        // On a machine without IPv6 this code means just that, and waiting for a free port would never end.
        const unrouted = isIPv6(address) && codeOf(error) === 'EADDRNOTAVAIL';
        failures.push(failureOf(unrouted ? { code: 'ENETUNREACH' } : error, endpointOf(address, port)));
        void tryNext();
      }
    }
    void tryNext();
  });
}

const summaryOf = (failures: Failure[]) =>
  failures.find(({ kind }) => kind === 'shortage') ??
  new Failure('unreachable', failures.map(({ message }) => message).join(' Also, '));
