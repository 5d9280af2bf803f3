import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { sharedBroker } from '@hookline/testkit/kafka/test-log';
import { Connection } from '../cluster/connection.ts';
import { fetchAnswer, fetchRequest } from './fetch.ts';
import { Conversation } from './kafkajs.ts';
import { ErrorCode } from './messages.ts';

const missing = { topics: ['no-such-topic', 'nor-this-one'], allowAutoTopicCreation: false };
const sockets = [];

async function converse(options = {}) {
  const [host, port] = sharedBroker().split(':');
  const socket = connect(Number(port), host);
  sockets.push(socket);
  await once(socket, 'connect');
  return new Conversation(socket, { host, port }, options);
}

afterEach(() => {
  jest.restoreAllMocks();
  for (const socket of sockets.splice(0)) socket.destroy();
});

test('an answer leaves no timer running', async () => {
  const conversation = await converse();
  const intervals = jest.spyOn(globalThis, 'setInterval');
  await conversation.greet();
  const timeouts = jest.spyOn(globalThis, 'setTimeout');
  await conversation.call('Metadata', missing);
  expect([...intervals.mock.calls, ...timeouts.mock.calls]).toEqual([]);
});

test('a throttled request is still sent, once the throttle ends', async () => {
  const conversation = await converse();
  await conversation.greet();
  const start = Date.now();
  conversation.throttle(50);
  await conversation.call('Metadata', missing);
  expect(Date.now() - start).toBeGreaterThanOrEqual(50);
});

test("one topic's error does not hide the rest of an answer", async () => {
  const conversation = await converse();
  await conversation.greet();
  const { brokers, topicMetadata } = await conversation.call('Metadata', missing);
  expect(brokers).not.toEqual([]);
  expect(topicMetadata.map((topic) => topic.topicErrorCode)).toEqual(Array(2).fill(ErrorCode.unknownTopicOrPartition));
});

test('an answer that arrives whole is not copied', async () => {
  const conversation = await converse();
  await conversation.greet();
  const arrived = once(sockets[0], 'data');
  const payload = await conversation.exchange(fetchRequest([{ topic: 'no-such-topic', partition: 0, next: 0 }], 0));
  expect(payload.buffer).toBe((await arrived)[0].buffer);
});

test("a request of our own shares the socket with kafkajs's, and goes out uncopied", async () => {
  const conversation = await converse({ clientId: 'ሰላም' });
  await conversation.greet();
  const write = jest.spyOn(sockets[0], 'write');
  const request = fetchRequest([{ topic: 'no-such-topic', partition: 0, next: 0 }], 0);
  const [payload] = await Promise.all([conversation.exchange(request), conversation.call('Metadata', missing)]);
  expect(fetchAnswer(payload).partitions).toMatchObject([{ errorCode: ErrorCode.unknownTopicOrPartition }]);
  expect(write.mock.calls.some(([written]) => written === request.body[0])).toBe(true);
});

test('a broker that never answers loses its socket, and the next request gets a new one', async () => {
  const server = createServer((socket) => sockets.push(socket.on('error', () => {}))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const connection = new Connection(
    { host: '127.0.0.1', port: server.address().port },
    {},
    new AbortController().signal,
  );
  try {
    for (const count of [1, 2]) {
      const late = { code: 'LOG_UNAVAILABLE', message: expect.stringContaining('no answer in 0.2 s') };
      await expect(connection.call('Metadata', missing, 200)).rejects.toMatchObject(late);
      expect(sockets).toHaveLength(count);
    }
  } finally {
    server.close();
  }
});
