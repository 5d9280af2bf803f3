import { messageOf, SECOND, sleep } from '@hookline/core';
import type { ConsumeOptions, Consumer, TopicPartition } from '../port.ts';
import { Cursor } from './cursor.ts';
import type { Store } from './store.ts';

/** A partition in one member's hands. */
interface Claim {
  at: TopicPartition;
  revoked: AbortController;
  /** Present while it is paused. */
  pause?: { over: Promise<void>; end(): void };
  trouble?: string;
}

interface Member {
  options: ConsumeOptions;
  claims: Map<string, Claim>;
}

const keyOf = ({ topic, partition }: TopicPartition) => `${partition} ${topic}`;

/** The consumer groups of one process. Partitions go by number, so topics are always copartitioned. */
export class Groups {
  readonly #members = new Set<Member>();

  constructor(private readonly store: Store) {}

  join(options: ConsumeOptions): Consumer {
    const { store } = this;
    const member: Member = { options, claims: new Map() };
    this.#members.add(member);
    for (const topic of options.topics) store.catalog.addGroup(options.group, topic);
    // A failure is the log's trouble, and the catalog is saved again when that ends.
    store.saveCatalog().catch(() => {});
    this.assign();
    return {
      trouble: () => [...member.claims.values()].find(({ trouble }) => trouble)?.trouble,
      pause: (at) => pause(member.claims.get(keyOf(at))),
      resume: (at) => resume(member.claims.get(keyOf(at))),
      commit(offsets) {
        for (const at of offsets)
          if (member.claims.has(keyOf(at))) store.catalog.setOffset(options.group, at, at.offset);
        return store.saveCatalog();
      },
      close: async () => this.#leave(member),
    };
  }

  isReading(group: string, topic: string): boolean {
    return this.#membersFor(group, topic).length > 0;
  }

  /** Deals the partitions out, once the caller has returned. */
  assign(): void {
    queueMicrotask(() => {
      for (const member of this.#members) for (const topic of member.options.topics) this.#assignTopic(member, topic);
    });
  }

  close(): void {
    for (const member of this.#members) this.#leave(member);
  }

  #membersFor(group: string, topic: string): Member[] {
    return [...this.#members].filter(({ options }) => options.group === group && options.topics.includes(topic));
  }

  #assignTopic(member: Member, topic: string): void {
    const members = this.#membersFor(member.options.group, topic);
    for (let partition = 0; partition < (this.store.catalog.topics.get(topic)?.partitions ?? 0); partition++) {
      const at = { topic, partition };
      const claim = member.claims.get(keyOf(at));
      const isOurs = members[partition % members.length] === member;
      if (isOurs && !claim) void this.#feed(member, { at, revoked: new AbortController() });
      if (!isOurs && claim) {
        release(member, claim);
        member.options.onRevoke(at);
      }
    }
  }

  #leave(member: Member): void {
    this.#members.delete(member);
    for (const claim of member.claims.values()) release(member, claim);
    this.assign();
  }

  /** Hands the partition's records to the member until it is revoked. A callback that throws crashes the process. */
  async #feed({ options, claims }: Member, claim: Claim): Promise<void> {
    const { at } = claim;
    const { signal } = claim.revoked;
    const { catalog, options: ports } = this.store;
    claims.set(keyOf(at), claim);
    const partition = this.store.partition(at);
    const first = catalog.committed(options.group, at) ?? options.startAt?.(at) ?? partition.start;
    const cursor = new Cursor(at, partition, first);
    while (!signal.aborted) {
      const from = cursor.next;
      const batch = await cursor.batch(Number.POSITIVE_INFINITY, signal).catch((error) => {
        const trouble = `the log cannot be read: ${messageOf(error)}`;
        if (claim.trouble !== trouble) ports.logger.error(at, trouble);
        claim.trouble = trouble;
        return sleep(ports.clock, SECOND, signal);
      });
      if (!batch || signal.aborted) continue;
      claim.trouble = undefined;
      if (claim.pause) cursor.next = from;
      else {
        const { retention, queue } = catalog.topics.get(at.topic) ?? {};
        const resumesAt = batch.records[0]?.offset ?? batch.next;
        // What a queue has freed was consumed, even if a full disk kept the commit from being saved.
        const lostFrom = queue ? Math.max(from, partition.start) : from;
        if (resumesAt > lostFrom && retention !== 'compact') options.onLoss?.(at, lostFrom, resumesAt);
        options.onBatch(batch);
      }
      while (claim.pause) await claim.pause.over;
    }
  }
}

function pause(claim: Claim | undefined): void {
  if (!claim || claim.pause) return;
  let end = () => {};
  const over = new Promise<void>((resolve) => {
    end = resolve;
  });
  claim.pause = { over, end };
}

function resume(claim: Claim | undefined): void {
  claim?.pause?.end();
  if (claim) claim.pause = undefined;
}

function release(member: Member, claim: Claim): void {
  member.claims.delete(keyOf(claim.at));
  claim.revoked.abort();
  resume(claim);
}
