import type { Clock } from '@hookline/core';
import type { Batch, ConsumeOptions, Consumer, TopicPartition } from '@hookline/log';

/** What a group needs of the stored records. */
export interface Records {
  /** 0 for a topic that does not exist. */
  partitionCount(topic: string): number;
  start(at: TopicPartition): number;
  batch(at: TopicPartition, from: number): Batch | undefined;
}

interface Member {
  options: ConsumeOptions;
  owned: Map<string, { at: TopicPartition; next: number; paused: boolean }>;
  fetching: boolean;
}

export const keyOf = ({ topic, partition }: TopicPartition) => `${topic}/${partition}`;

/** One consumer group of the memory log. A partition is revoked from its old owner before the new one reads it. */
export class MemoryGroup {
  readonly offsets = new Map<string, number>();
  #members: Member[] = [];
  #turn = 0;

  constructor(
    private readonly records: Records,
    private readonly clock: Clock,
  ) {}

  join(options: ConsumeOptions): Consumer {
    const member: Member = { options, owned: new Map(), fetching: false };
    this.#members.push(member);
    this.reassign();
    const setPaused = (at: TopicPartition, paused: boolean) => {
      const place = member.owned.get(keyOf(at));
      if (place) place.paused = paused;
    };
    return {
      trouble: () => undefined,
      pause: (at) => setPaused(at, true),
      resume: (at) => {
        setPaused(at, false);
        this.#fetch(member);
      },
      commit: async (offsets) => {
        for (const at of offsets) if (member.owned.has(keyOf(at))) this.offsets.set(keyOf(at), at.offset);
      },
      close: async () => {
        member.owned.clear();
        this.#members = this.#members.filter((other) => other !== member);
        this.reassign();
      },
    };
  }

  /** Tells the members that a topic has new records. */
  wake(topic: string) {
    for (const member of this.#members) if (member.options.topics.includes(topic)) this.#fetch(member);
  }

  /** Revokes every partition and deals them out in another order, as after an expired session. */
  rebalance() {
    this.#turn++;
    for (const member of this.#members) for (const { at } of [...member.owned.values()]) this.#revoke(member, at);
    this.reassign();
  }

  reassign() {
    this.clock.soon(() => {
      for (const topic of new Set(this.#members.flatMap(({ options }) => options.topics))) {
        const willing = this.#members.filter(({ options }) => options.topics.includes(topic));
        for (let partition = 0; partition < this.records.partitionCount(topic); partition++) {
          const at = { topic, partition };
          const owner = willing[(partition + this.#turn) % willing.length];
          for (const member of willing) if (member !== owner) this.#revoke(member, at);
          if (owner.owned.has(keyOf(at))) continue;
          const next = this.offsets.get(keyOf(at)) ?? owner.options.startAt?.(at) ?? this.records.start(at);
          owner.owned.set(keyOf(at), { at, next, paused: false });
        }
        this.wake(topic);
      }
    });
  }

  #revoke(member: Member, at: TopicPartition) {
    if (member.owned.delete(keyOf(at))) member.options.onRevoke(at);
  }

  #fetch(member: Member) {
    if (member.fetching) return;
    member.fetching = true;
    this.clock.soon(() => {
      member.fetching = false;
      for (const place of member.owned.values()) {
        if (place.paused) continue;
        const start = this.records.start(place.at);
        if (place.next < start) {
          member.options.onLoss?.(place.at, place.next, start);
          place.next = start;
        }
        const batch = this.records.batch(place.at, place.next);
        if (!batch) continue;
        place.next = batch.next;
        this.#fetch(member);
        member.options.onBatch(batch);
      }
    });
  }
}
