import { HooklineError } from '@hookline/core';
import { startFinder } from './start-position.ts';

function setUp(start, log) {
  const time = { now: 1000 };
  const starts = { sourceStart: () => undefined, fixSourceStart: jest.fn(async (_, offsets) => offsets) };
  return { time, starts, find: startFinder({ topic: 'orders', start }, log, starts, () => time.now) };
}
const failing = (code) => () => Promise.reject(new HooklineError(code, code));
const offsetsAt = async (_, timeMs) => [timeMs];

test('a topic that could not be seen at first starts at the time when it was first looked for', async () => {
  const { find, time } = setUp('latest', { ranges: failing('KAFKA_DENIED'), offsetsAt });
  await expect(find()).rejects.toThrow('KAFKA_DENIED');
  time.now = 9000;
  expect(await find()).toEqual([1000]);
});

test('a start that could not be stored does not move on', async () => {
  const { find, starts } = setUp('latest', { ranges: async () => [{ end: 5 }], offsetsAt });
  starts.fixSourceStart.mockImplementationOnce(failing('LOG_UNAVAILABLE'));
  await expect(find()).rejects.toThrow('LOG_UNAVAILABLE');
  expect(await find()).toEqual([5]);
});

test('a start in the future is waited for', async () => {
  const { find, time } = setUp(5000, { offsetsAt });
  await expect(find()).rejects.toThrow('it starts at 1970-01-01T00:00:05');
  time.now = 5001;
  expect(await find()).toEqual([5000]);
});
