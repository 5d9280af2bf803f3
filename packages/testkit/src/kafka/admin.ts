import kafkajs, { type Admin } from 'kafkajs';

/** A stock kafkajs client, as a producer or an administrator who is not Hookline would use. */
export const stockClient = (brokers: string | string[]) =>
  new kafkajs.Kafka({
    brokers: String(brokers).split(','),
    connectionTimeout: 10_000,
    logLevel: kafkajs.logLevel.NOTHING,
  });

export async function withAdmin<T>(brokers: string | string[], work: (admin: Admin) => Promise<T>): Promise<T> {
  const admin = stockClient(brokers).admin();
  try {
    await admin.connect();
    return await work(admin);
  } finally {
    await admin.disconnect();
  }
}

/** Removes a partition's records before `offset`, as retention does. */
export const deleteRecords = (brokers: string | string[], topic: string, partition: number, offset: number) =>
  withAdmin(brokers, async (admin) => {
    // kafkajs needs the topic's leaders at hand, and this call loads them.
    await admin.fetchTopicOffsets(topic);
    await admin.deleteTopicRecords({ topic, partitions: [{ partition, offset: String(offset) }] });
  });
