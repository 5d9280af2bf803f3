import { parseEvent } from '@hookline/core/events/event';
import { limits } from '@hookline/core/limits';
import type { Me } from '@hookline/wire';
import { type JsonValue, jsonValues } from '../files/json-values.ts';
import { Failure } from '../program/failure.ts';

const MOST_FAULTS = 10;

/** What the server allows this key. */
export type Allowance = Pick<Me, 'tenant' | 'maxEventBytes'>;

export const eventsOf = (input: AsyncIterable<Buffer>) => jsonValues(input, limits.requestBytes);

/** Why the server would refuse the event, by the server's own rules. */
export function faultOf({ bytes, place }: JsonValue, { tenant, maxEventBytes }: Allowance): string | undefined {
  const event = parseEvent(bytes, maxEventBytes, () => '');
  if (!event.ok) return `${place}: ${event.reason}`;
  return tenant && event.tenant !== tenant ? `${place}: "tenant" must be "${tenant}" for this key` : undefined;
}

/** Resolves with the number of events, or rejects with the first faults. */
export async function checkEvents(
  input: AsyncIterable<Buffer>,
  allowance: Allowance,
  onProgress: (count: number) => void,
): Promise<number> {
  const faults: string[] = [];
  let count = 0;
  try {
    for await (const values of eventsOf(input)) {
      for (const value of values) {
        count++;
        const fault = faultOf(value, allowance);
        if (fault && faults.push(fault) === MOST_FAULTS) throw new Failure('The rest was not checked.');
      }
      onProgress(count);
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    faults.push(error.message);
  }
  const [first, ...others] = faults;
  if (first) throw new Failure(`Nothing was sent: ${first}`, others);
  return count;
}
