import { SECOND, systemClock, within } from '@hookline/core';
import type { TopicPartition } from '../../port.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { check, refusal, unavailable } from '../cluster/failures.ts';
import { committedOffsets, findCoordinator } from '../cluster/offsets.ts';
import { MemberAssignment, MemberMetadata } from '../protocol/kafkajs.ts';
import { type Address, type Answers, byTopic, ErrorCode } from '../protocol/messages.ts';
import { assign, type Member } from './assign.ts';

/** A member that is silent for this long loses its partitions. */
export const SESSION_MS = 10 * SECOND;
/** How long the coordinator waits for live members to join again. They hear of a rebalance within a heartbeat. */
const REBALANCE_MS = 15 * SECOND;
const LEAVE_MS = 2 * SECOND;
const ASSIGNOR = 'hookline-sticky';

/** `expelled` means that others may have worked on this member's partitions meanwhile. */
export type Standing = 'member' | 'rebalancing' | 'expelled';

/** One member's requests in Kafka's classic group protocol. */
export class Membership {
  #coordinator: Address | undefined;
  #memberId = '';
  #left = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly group: string,
    private readonly channel: string,
  ) {}

  /**
   * Takes part in one rebalance. Each member tells the leader what it sees and owns, so the leader needs no rights on
   * the others' topics, and a member that sees new partitions starts a rebalance by joining with them.
   */
  async join(self: Omit<Member, 'id'>, copartitioned: boolean) {
    const userData = Buffer.from(JSON.stringify(self));
    const metadata = MemberMetadata.encode({ version: 0, topics: Object.keys(self.counts), userData });
    const joined = await this.#ask(this.channel, 'JoinGroup', {
      sessionTimeout: SESSION_MS,
      rebalanceTimeout: REBALANCE_MS,
      protocolType: 'consumer',
      groupProtocols: [{ name: ASSIGNOR, metadata }],
    });
    if (joined.errorCode === 0 || joined.errorCode === ErrorCode.memberIdRequired) this.#memberId = joined.memberId;
    if (joined.errorCode !== 0) return this.#standing(joined.errorCode);

    const members = joined.members.map(({ memberId, memberMetadata }) => ({
      ...JSON.parse(String(MemberMetadata.decode(memberMetadata)?.userData)),
      id: memberId,
    }));
    const groupAssignment = [...assign(members, copartitioned)].map(([memberId, assignment]) => ({
      memberId,
      memberAssignment: MemberAssignment.encode({ version: 0, assignment, userData: Buffer.alloc(0) }),
    }));
    const generation = joined.generationId;
    const synced = await this.#ask(this.channel, 'SyncGroup', { generationId: generation, groupAssignment });
    if (synced.errorCode !== 0) return this.#standing(synced.errorCode);
    const share = Object.entries(MemberAssignment.decode(synced.memberAssignment)?.assignment ?? {});
    return { generation, partitions: share.flatMap(([topic, all]) => all.map((partition) => ({ topic, partition }))) };
  }

  async heartbeat(generation: number): Promise<Standing> {
    return this.#standing((await this.#ask(this.channel, 'Heartbeat', { groupGenerationId: generation })).errorCode);
  }

  async committed(partitions: readonly TopicPartition[]): Promise<(number | undefined)[]> {
    return this.#withCoordinator((coordinator) => committedOffsets(this.cluster, coordinator, this.group, partitions));
  }

  /** The coordinator refuses a `generation` that has ended, so a former owner cannot overwrite the new one's offset. */
  async commit(generation: number, offsets: readonly (TopicPartition & { offset: number })[]): Promise<void> {
    const answer = await this.#ask('commit', 'OffsetCommit', {
      groupGenerationId: generation,
      topics: byTopic(offsets),
    });
    for (const { errorCode } of answer.responses.flatMap(({ partitions }) => partitions)) {
      if (errorCode === 0) continue;
      const doing = `commit the offsets of the consumer group ${this.group}`;
      if (STANDINGS[errorCode]) throw unavailable(`cannot ${doing}: it is rebalancing`);
      this.#coordinator = undefined;
      check(errorCode, doing);
    }
  }

  /** Lets the others take over now. If the coordinator does not hear of it, they do so when the session ends. */
  async leave(): Promise<void> {
    const leaving = this.#memberId && this.#ask('commit', 'LeaveGroup', {}).catch(() => {});
    this.#left = true;
    this.cluster.release(this.channel);
    if (leaving) await within(systemClock, LEAVE_MS, leaving);
  }

  #standing(errorCode: number): Standing {
    if (errorCode === ErrorCode.unknownMemberId) this.#memberId = '';
    const standing = STANDINGS[errorCode];
    if (standing) return standing;
    this.#coordinator = undefined;
    throw refusal(errorCode, `join the consumer group ${this.group}`);
  }

  #ask<Api extends keyof Answers>(channel: string, api: Api, body: object): Promise<Answers[Api]> {
    const limitMs = api === 'JoinGroup' || api === 'SyncGroup' ? REBALANCE_MS + SESSION_MS : undefined;
    return this.#withCoordinator((coordinator) => {
      if (this.#left && api !== 'LeaveGroup') throw unavailable('the consumer is closed');
      const request = { groupId: this.group, memberId: this.#memberId, ...body };
      return this.cluster.connection(channel, coordinator).call(api, request, limitMs);
    });
  }

  async #withCoordinator<T>(work: (coordinator: Address) => Promise<T>): Promise<T> {
    try {
      this.#coordinator ??= await findCoordinator(this.cluster, this.group);
      return await work(this.#coordinator);
    } catch (error) {
      this.#coordinator = undefined;
      throw error;
    }
  }
}

const STANDINGS: Record<number, Standing | undefined> = {
  0: 'member',
  [ErrorCode.memberIdRequired]: 'rebalancing',
  [ErrorCode.rebalanceInProgress]: 'rebalancing',
  [ErrorCode.illegalGeneration]: 'expelled',
  [ErrorCode.unknownMemberId]: 'expelled',
};
