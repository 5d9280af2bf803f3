import { FakeClock, silentLogger } from '@hookline/testkit/fake-clock';
import { topicSpec } from '@hookline/testkit/log-contract';
import { MemoryLog } from '@hookline/testkit/memory-log';
import { consumeInOrder } from './consume-in-order.ts';

/** Each call of `handle` is noted as its texts. `fails` takes the number of the call. */
async function start({ fails = () => false, ...options }) {
  const clock = new FakeClock();
  const log = new MemoryLog(clock);
  const spec = topicSpec();
  await log.ensureTopics([spec]);
  const [calls, memory] = [[], new Set()];
  async function handle(gathered) {
    const values = gathered.flatMap(({ records }) => records.map(({ value }) => value));
    for (const value of values) memory.add(value?.buffer);
    if (fails(calls.push(values.map(String)))) throw new Error('not now');
  }
  const reading = { log, clock, logger: silentLogger, group: 'g', topics: [spec.name] };
  consumeInOrder({ ...reading, what: 'note', maxBytes: 1000, handle, ...options });
  async function put(texts, thenMs = 0) {
    await log.append(texts.map((text) => ({ topic: spec.name, partition: 0, value: text && Buffer.from(text) })));
    await clock.advance(thenMs);
  }
  return { put, calls, memory };
}

test('a linger gathers what arrives meanwhile, and ends early once there is enough', async () => {
  const { put, calls } = await start({ lingerMs: () => 100 });
  await put(['a'], 99);
  expect(calls).toEqual([]);
  await put(['b'], 1);
  await put(['c'], 1);
  await put(['d'.repeat(1000)]);
  expect(calls).toEqual([
    ['a', 'b'],
    ['c', 'd'.repeat(1000)],
  ]);
});

test('lent values share their memory, and stay whole while a failed call is repeated', async () => {
  const { put, calls, memory } = await start({ lends: true, fails: (call) => call === 1 });
  await put(['one', 'two']);
  await put(['three'], 1000);
  expect(calls).toEqual([['one', 'two'], ['one', 'two'], ['three']]);
  expect([...memory].map(({ byteLength }) => byteLength)).toEqual([1000]);
});

test('a value that is too large to lend, or missing, comes as it is', async () => {
  const { put, calls } = await start({ lends: true });
  await put(['a', null, 'b'.repeat(5000)]);
  expect(calls).toEqual([['a', 'null', 'b'.repeat(5000)]]);
});
