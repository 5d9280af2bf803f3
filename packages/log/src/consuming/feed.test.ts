import fc from 'fast-check';
import { Feed } from './feed.ts';

const at = { topic: 't', partition: 0 };

function feedWith(offsets, next, size = 1, setPaused = () => {}) {
  const feed = new Feed(at, setPaused);
  feed.push({ ...at, records: offsets.map((offset) => ({ offset, value: Buffer.alloc(size) })), next });
  feed.clearedTo = next;
  return feed;
}

test('the safe offset is the lowest unfinished one, through gaps and in any order of finishing', () => {
  const shuffled = fc.uniqueArray(fc.nat(200), { minLength: 1 });
  fc.assert(
    fc.property(shuffled, fc.nat(), (order, takenCount) => {
      const offsets = order.toSorted((one, other) => one - other);
      const feed = feedWith(offsets, 300);
      const tickets = new Map();
      for (const offset of offsets.slice(0, takenCount % (offsets.length + 1))) {
        tickets.set(offset, feed.open(1));
        feed.take();
      }
      const unfinished = new Set(offsets);
      for (const offset of order) {
        if (tickets.has(offset)) {
          tickets.get(offset).unfinished--;
          unfinished.delete(offset);
        }
        expect(feed.safeOffset()).toBe(Math.min(300, ...unfinished));
      }
    }),
    { seed: 7 },
  );
});

test('a record cannot be taken before its barrier has cleared', () => {
  const feed = feedWith([4, 5], 6);
  feed.clearedTo = 5;
  expect([feed.take()?.offset, feed.take()]).toEqual([4, undefined]);
});

test('pauses its partition when full and resumes it when half drained', () => {
  const calls = [];
  const feed = feedWith([0, 1, 2, 3], 4, 700_000, (paused) => calls.push(paused));
  feed.take();
  feed.take();
  expect(calls).toEqual([true]);
  feed.take();
  expect(calls).toEqual([true, false]);
});
