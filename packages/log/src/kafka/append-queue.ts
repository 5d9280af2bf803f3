import type { NewRecord, TopicPartition } from '../port.ts';
import { contentSize } from './protocol/record-batch.ts';

/** Under Kafka's default `max.message.bytes`, with room for the framing of each record. */
const BATCH_BYTES = 1_000_000;
const FRAMING_BYTES = 8;

/** One call of `append`. */
export class Append {
  readonly offsets: number[];
  failed = false;
  #unstored: number;

  constructor(
    count: number,
    private readonly resolve: (offsets: number[]) => void,
    private readonly reject: (error: unknown) => void,
  ) {
    this.offsets = new Array(count).fill(0);
    this.#unstored = count;
  }

  stored(index: number, offset: number): void {
    this.offsets[index] = offset;
    if (--this.#unstored === 0) this.resolve(this.offsets);
  }

  fail(error: unknown): void {
    this.failed = true;
    this.reject(error);
  }
}

export interface Entry {
  record: NewRecord;
  size: number;
  append: Append;
  index: number;
}

/** One partition's unacknowledged records. At most one batch is in flight, so a retry cannot change their order. */
export class AppendQueue implements TopicPartition {
  /** In flight, from `take` until `acknowledge` or `putBack`. */
  sent: Entry[] = [];
  /** When a batch was last stored, or the queue stopped being empty. */
  progressAt = 0;
  /** Why the last batch was not stored. */
  failure: unknown;
  /** Set between a failure and the next try. */
  resting = false;
  #waiting: Entry[] = [];
  #batchBytes = BATCH_BYTES;

  constructor(
    readonly topic: string,
    readonly partition: number,
  ) {}

  get empty(): boolean {
    return this.#waiting.length === 0 && this.sent.length === 0;
  }

  get ready(): boolean {
    return this.#waiting.length > 0 && this.sent.length === 0 && !this.resting;
  }

  push(record: NewRecord, append: Append, index: number): void {
    this.#waiting.push({ record, size: contentSize(record), append, index });
  }

  /** Moves the next batch to `sent`. */
  take(): void {
    let count = 0;
    for (let bytes = 0; count < this.#waiting.length; count++) {
      bytes += (this.#waiting[count] as Entry).size + FRAMING_BYTES;
      if (bytes > this.#batchBytes && count > 0) break;
    }
    this.sent = this.#waiting.splice(0, count);
  }

  acknowledge(baseOffset: number): void {
    for (const { append, index } of this.sent) append.stored(index, baseOffset++);
    this.sent = [];
    this.failure = undefined;
  }

  /** The batch goes first again, less the records of calls that have given up. */
  putBack(): void {
    this.#waiting = this.sent.concat(this.#waiting).filter(({ append }) => !append.failed);
    this.sent = [];
  }

  /** The topic takes less than the batch holds: one record is refused, and several are sent in smaller batches. */
  tooLarge(error: unknown): void {
    if (this.sent.length === 1) this.sent[0]?.append.fail(error);
    else this.#batchBytes = this.sent.reduce((sum, { size }) => sum + size + FRAMING_BYTES, 0) / 2;
    this.putBack();
  }

  failAll(error: unknown): void {
    for (const { append } of this.sent.concat(this.#waiting)) append.fail(error);
    this.#waiting = [];
  }
}
