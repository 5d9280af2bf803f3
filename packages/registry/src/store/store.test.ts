import { sleep } from '@hookline/core';
import { memoryRegistries } from '@hookline/testkit/memory-registry';
import fc from 'fast-check';

const url = 'https://receiver.test/';

let world;
beforeEach(async () => {
  world = await memoryRegistries();
});

const append = (key, value) =>
  world.log.append([{ topic: world.topics.config, partition: 0, key, value: Buffer.from(value) }]);

/** The log as seen from afar: answers and records come late. */
function distant({ checkMs, readMs }) {
  const { log, clock } = world;
  const view = {
    checks: 0,
    append: (records) => log.append(records),
    async ranges(topic) {
      view.checks++;
      const ranges = await log.ranges(topic);
      await sleep(clock, checkMs);
      return ranges;
    },
    async *read(...range) {
      for await (const batch of log.read(...range)) {
        await sleep(clock, readMs);
        yield batch;
      }
    },
  };
  return view;
}

test('whatever was acknowledged is visible after the barrier, however late the reader is', async () => {
  const delays = fc.record({ checkMs: fc.nat(50), readMs: fc.nat(100) });
  const property = fc.asyncProperty(delays, fc.array(fc.nat(30), { minLength: 4 }), async (delay, pauses) => {
    world = await memoryRegistries();
    const { clock } = world;
    const writer = await world.open({ leaseMs: 20 });
    const reader = await world.open({ leaseMs: 20, log: distant(delay) });
    for (const pauseMs of pauses) {
      reader.caughtUp();
      await clock.advance(pauseMs);
      const creating = writer.webhooks.create({ url });
      await clock.advance(pauseMs % 20);
      reader.caughtUp();
      const { id } = await clock.run(creating);
      const barrier = reader.caughtUp();
      if (barrier) await clock.run(barrier);
      expect(reader.webhook(id)).toBeDefined();
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 60 });
});

test('a busy caller never waits, one check serves all callers, and an idle registry asks nothing', async () => {
  const log = distant({ checkMs: 2, readMs: 0 });
  const registry = await world.open({ leaseMs: 20, log });
  log.checks = 0;
  await world.clock.run(Promise.all(Array.from({ length: 100 }, () => registry.caughtUp())));
  expect(log.checks).toBe(1);
  for (let ms = 0; ms < 100; ms++) {
    expect(registry.caughtUp()).toBeUndefined();
    await world.clock.advance(1);
  }
  await world.clock.advance(60_000);
  expect(log.checks).toBe(11);
});

test('while the log is down a write is refused, the barrier waits, and both recover', async () => {
  const { log, clock } = world;
  const registry = await world.open();
  log.down = true;
  const passed = jest.fn();
  registry.caughtUp().then(passed);
  await expect(clock.run(registry.webhooks.create({ url }))).rejects.toMatchObject({ code: 'LOG_UNAVAILABLE' });
  expect(registry.trouble()).toMatch(/the log is down/);
  expect(passed).not.toHaveBeenCalled();
  log.down = false;
  await clock.run(registry.webhooks.create({ url }));
  expect(passed).toHaveBeenCalled();
  expect(registry.trouble()).toBeUndefined();
});

test('a start that waits for the log can be given up', async () => {
  world.log.down = true;
  const giveUp = new AbortController();
  world.clock.after(3000, () => giveUp.abort());
  await expect(world.open({ signal: giveUp.signal })).rejects.toMatchObject({ code: 'STOPPED' });
});

test("other people's records, and kinds and fields that it does not know, are passed over", async () => {
  const registry = await world.open();
  await append(null, 'hello');
  await append('hold/hld_0', 'not JSON');
  await append('widget/1', '{"v":1,"data":{}}');
  await append('hold/hld_1', '{"v":1,"more":1,"data":{"id":"hld_1","scope":{},"createdAt":1}}');
  await registry.caughtUp();
  for (const one of [registry, await world.open()])
    expect(one.holds()).toEqual([{ id: 'hld_1', scope: {}, createdAt: 1 }]);
});

test('a record of a later release stops a start, and nothing passes it in a running process', async () => {
  const registry = await world.open();
  await append('hold/hld_1', '{"v":2,"data":{}}');
  await expect(world.clock.run(registry.caughtUp(), 5000)).rejects.toThrow(/still waiting/);
  expect(registry.trouble()).toMatch(/upgrade this process/);
  await expect(world.open()).rejects.toMatchObject({ code: 'NEWER_RECORD' });
});

test("a source's start is fixed by its first writer", async () => {
  const [a, b] = [await world.open(), await world.open()];
  expect(await Promise.all([a.fixSourceStart('orders', [1, 2]), b.fixSourceStart('orders', [3, 4])])).toEqual([
    [1, 2],
    [1, 2],
  ]);
  expect(await (await world.reopen()).fixSourceStart('orders', [5, 6])).toEqual([1, 2]);
});
