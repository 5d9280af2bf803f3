/** The requests that kafkajs encodes for us, at the versions that every broker from Kafka 2.4 on speaks. */
export const VERSIONS = {
  ApiVersions: 2,
  Metadata: 6,
  ListOffsets: 3,
  CreateTopics: 3,
  DescribeConfigs: 2,
  GroupCoordinator: 2,
  JoinGroup: 5,
  SyncGroup: 3,
  Heartbeat: 3,
  LeaveGroup: 3,
  OffsetCommit: 5,
  OffsetFetch: 4,
} satisfies Record<keyof Answers, number>;

export interface Address {
  host: string;
  port: number;
}

interface Coded {
  errorCode: number;
}

interface ByPartition<Fields = unknown> {
  responses: { topic: string; partitions: (Coded & { partition: number } & Fields)[] }[];
}

/** The fields that the adapter reads of each answer. kafkajs gives a 64-bit number as a string. */
export interface Answers {
  ApiVersions: Coded & { apiVersions: { apiKey: number; maxVersion: number }[] };
  Metadata: {
    brokers: (Address & { nodeId: number })[];
    controllerId: number;
    topicMetadata: {
      topic: string;
      topicErrorCode: number;
      isInternal: boolean;
      partitionMetadata: { partitionId: number; leader: number; replicas: number[] }[];
    }[];
  };
  ListOffsets: ByPartition<{ offset: string }>;
  CreateTopics: { topicErrors: (Coded & { topic: string; errorMessage: string | null })[] };
  DescribeConfigs: {
    resources: (Coded & { resourceName: string; configEntries: { configName: string; configValue: string }[] })[];
  };
  GroupCoordinator: Coded & { coordinator: Address };
  JoinGroup: Coded & {
    generationId: number;
    memberId: string;
    /** Empty for all but the group's leader. */
    members: { memberId: string; memberMetadata: Buffer }[];
  };
  SyncGroup: Coded & { memberAssignment: Buffer };
  Heartbeat: Coded;
  LeaveGroup: Coded;
  OffsetCommit: ByPartition;
  OffsetFetch: Coded & ByPartition<{ offset: string }>;
}

/** The protocol's error codes that call for a step of their own. */
export const ErrorCode = {
  offsetOutOfRange: 1,
  unknownTopicOrPartition: 3,
  messageTooLarge: 10,
  recordListTooLarge: 18,
  illegalGeneration: 22,
  unknownMemberId: 25,
  rebalanceInProgress: 27,
  topicAlreadyExists: 36,
  memberIdRequired: 79,
} as const;

/** Hides the records of transactions that are open or aborted. */
export const READ_COMMITTED = 1;

export const addressText = ({ host, port }: Address) => (host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`);

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The shape in which requests list partitions. */
export const byTopic = <Item extends { topic: string }>(items: Iterable<Item>) =>
  [...groupBy(items, (item) => item.topic)].map(([topic, partitions]) => ({ topic, partitions }));
