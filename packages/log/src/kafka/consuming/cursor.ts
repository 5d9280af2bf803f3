import type { Batch, TopicPartition } from '../../port.ts';

export const keyOf = ({ topic, partition }: TopicPartition) => `${partition} ${topic}`;

/** A consumer's place in one partition, from its assignment until its revoke. */
export class Cursor implements TopicPartition {
  readonly topic: string;
  readonly partition: number;
  /** The first offset that has not been handed on. Only a batch that is handed on, or a loss, moves it. */
  next: number;
  /** It starts at whichever record is first, so that what retention removed before is no loss. */
  fromFirst: boolean;
  paused = false;
  revoked = false;
  /** Set between a failure and the next try. */
  resting = false;
  /** The partition had more to read when it was last fetched. */
  behind = false;
  /** It was behind and got nothing. A broker sends a batch over the size limit only for the first partition asked. */
  starved = false;
  /** What is left of a fetch whose partition was paused before all of it was handed on. */
  unread: Iterator<Batch, void> | undefined;
  /** Why the last fetch failed, and since when each has. */
  failure: { error: unknown; since: number } | undefined;

  constructor({ topic, partition }: TopicPartition, start: number | undefined) {
    this.topic = topic;
    this.partition = partition;
    this.next = start ?? 0;
    this.fromFirst = start === undefined;
  }

  get at(): TopicPartition {
    return { topic: this.topic, partition: this.partition };
  }

  get wantsFetch(): boolean {
    return !this.paused && !this.resting && !this.unread;
  }
}
