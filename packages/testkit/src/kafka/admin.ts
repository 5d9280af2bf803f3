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
