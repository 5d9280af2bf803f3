import { limits } from '@hookline/core/limits';
import { NDJSON } from '@hookline/wire';
import type { Api } from '../client/api.ts';
import type { JsonValue } from '../files/json-values.ts';
import { Failure } from '../program/failure.ts';
import { counted } from '../terminal/print.ts';

const REQUEST_BYTES = 2 * 1024 * 1024;
const OPEN_REQUESTS = 32;
const OPEN_BYTES = 2 * REQUEST_BYTES;
const NEW_LINE = Buffer.from('\n');

/** Gathers events into requests, and keeps a few of those open at once. */
export class Publisher {
  /** Events that are stored, with all before them. */
  stored = 0;
  #gathered: JsonValue[] = [];
  #gatheredBytes = 0;
  readonly #open: { place: string; bytes: number; answer: Promise<string[] | Error> }[] = [];

  constructor(
    private readonly api: Pick<Api, 'call'>,
    private readonly onStored: (ids: string[]) => void,
  ) {}

  async add(event: JsonValue): Promise<void> {
    // An event of several lines is no line of NDJSON, and joining its lines would change its bytes.
    const alone = event.bytes.includes(NEW_LINE);
    const isFull = this.#gathered.length === limits.requestEvents || this.#gatheredBytes >= REQUEST_BYTES;
    if (alone || isFull) await this.#sendGathered();
    if (alone) return this.#send(event.place, 'application/json', event.bytes);
    this.#gathered.push(event);
    this.#gatheredBytes += event.bytes.length;
  }

  /** Resolves once everything that was added is stored. */
  async flush(): Promise<void> {
    await this.#sendGathered();
    while (this.#open.length > 0) await this.#settleOldest();
  }

  async #sendGathered(): Promise<void> {
    const events = this.#gathered;
    [this.#gathered, this.#gatheredBytes] = [[], 0];
    if (events[0])
      await this.#send(events[0].place, NDJSON, Buffer.concat(events.flatMap(({ bytes }) => [bytes, NEW_LINE])));
  }

  async #send(place: string, type: string, content: Buffer): Promise<void> {
    const answer = this.api.call('publish', { bytes: { type, content } }).then(
      ({ id, ids }) => ids ?? [id as string],
      (error: Error) => error,
    );
    this.#open.push({ place, bytes: content.length, answer });
    const isFull = () =>
      this.#open.length >= OPEN_REQUESTS || this.#open.reduce((sum, { bytes }) => sum + bytes, 0) >= OPEN_BYTES;
    while (isFull()) await this.#settleOldest();
  }

  async #settleOldest(): Promise<void> {
    const oldest = this.#open.shift();
    if (!oldest) return;
    const ids = await oldest.answer;
    if (!Array.isArray(ids)) {
      throw new Failure(ids.message, [
        `Stored before ${oldest.place}: ${counted(this.stored, 'event')}. Some after it may be stored too.`,
        'Sending it all again adds no delivery for an event that has its own id.',
      ]);
    }
    this.stored += ids.length;
    this.onStored(ids);
  }
}
