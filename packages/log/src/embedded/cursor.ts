import type { Batch, TopicPartition } from '../port.ts';
import { type Frame, recordsOf } from './frame.ts';
import type { Partition } from './partition.ts';

const BATCH_BYTES = 1024 * 1024;

/** One reader's place in a partition. It holds no records while its owner is not asking for any. */
export class Cursor {
  constructor(
    private readonly at: TopicPartition,
    private readonly partition: Partition,
    public next: number,
  ) {}

  /** The next records before `to`. At the end of the partition it waits for a commit, or gives up when `signal` aborts. */
  async batch(to: number, signal: AbortSignal): Promise<Batch | undefined> {
    const { end } = this.partition;
    const frames = this.next < end ? await this.partition.read(this.next) : await this.#nextCommit(signal);
    if (signal.aborted) return undefined;
    const records = recordsOf(frames, this.next, to);
    this.next = Math.max(this.next, Math.min(frames.at(-1)?.next ?? end, to));
    return { topic: this.at.topic, partition: this.at.partition, records, next: this.next };
  }

  #nextCommit(signal: AbortSignal): Promise<Frame[]> {
    return new Promise((resolve) => {
      const { partition } = this;
      const take = (frames: Frame[]) => {
        signal.removeEventListener('abort', giveUp);
        let bytes = 0;
        resolve(
          frames.filter((frame, index) => {
            bytes += frame.bytes.length;
            return index === 0 || bytes <= BATCH_BYTES;
          }),
        );
      };
      const giveUp = () => {
        partition.followers = partition.followers.filter((other) => other !== take);
        resolve([]);
      };
      partition.followers.push(take);
      signal.addEventListener('abort', giveUp);
    });
  }
}
