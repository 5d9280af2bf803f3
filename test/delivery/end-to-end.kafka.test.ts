import { decodeBundle } from '@hookline/core';
import { openTestLog } from '@hookline/testkit/kafka/test-log';
import { kafkaTool } from '@hookline/testkit/kafka/tools';
import { describeDelivery, SCHEDULE_MS } from './end-to-end.ts';

async function recordsOf(log, topic) {
  const records = [];
  for (const { partition, start, end } of await log.ranges(topic)) {
    for await (const batch of log.read({ topic, partition }, start, end)) records.push(...batch.records);
  }
  return records;
}

describeDelivery('kafka', {
  publishLines: ({ brokers, topics }, lines) =>
    kafkaTool(brokers, 'console-producer', ['--topic', topics.events], lines.join('\n')),
  async inspect({ topics }, failing, webhookId) {
    const log = await openTestLog();
    try {
      for (const delayMs of SCHEDULE_MS) {
        const waited = (await recordsOf(log, topics.retry(delayMs))).flatMap(({ value }) => decodeBundle(value));
        expect(waited.map(({ eventId }) => eventId).sort()).toEqual(failing.map(({ id }) => id).sort());
      }
      const letters = await recordsOf(log, topics.dlq);
      expect(letters.map(({ value }) => String(value)).sort()).toEqual(failing.map(({ text }) => text).sort());
      expect(
        Object.fromEntries(Object.entries(letters[0].headers).map(([name, value]) => [name, String(value)])),
      ).toMatchObject({
        'hookline-delivery-id': expect.stringMatching(/^dlv_/),
        'hookline-webhook-id': webhookId,
        'hookline-reason': expect.stringContaining('503'),
      });
    } finally {
      await log.close();
    }
  },
});
