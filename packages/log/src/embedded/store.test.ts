import {
  appendFileSync,
  constants,
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DAY, HOUR, SECOND } from '@hookline/core';
import { eventually } from '@hookline/testkit/eventually';
import { FakeClock, silentLogger } from '@hookline/testkit/fake-clock';
import { readAll, topicSpec } from '@hookline/testkit/log-contract';
import type { Log } from '../port.ts';
import { encodeFrames } from './frame.ts';
import { openEmbeddedLog } from './index.ts';

const MB = 1024 * 1024;
const at = { topic: 't', partition: 0 };
let dir: string;
let clock: FakeClock;
let log: Log;
let errors: string[];
let fileMethods: FileHandle;

const reopen = async (whileClosed = () => {}) => {
  await log?.close();
  whileClosed();
  log = await openEmbeddedLog({ dir, clock, logger: { ...silentLogger, error: (_, line) => errors.push(line) } });
};
beforeEach(async () => {
  [dir, clock, log, errors] = [mkdtempSync(join(tmpdir(), 'hookline-log-')), new FakeClock(), undefined, []];
  await reopen();
  const file = await open(join(dir, 'format'));
  fileMethods = Object.getPrototypeOf(file);
  await file.close();
});
afterEach(async () => {
  jest.restoreAllMocks();
  await log.close();
  rmSync(dir, { recursive: true });
  expect(clock.pending()).toBe(0);
});

const create = (more = {}) => log.ensureTopics([topicSpec({ name: 't', ...more })]);
const put = (...texts) => log.append(texts.map((text) => ({ ...at, value: Buffer.from(text) })));
const putMegabytes = async (count) => {
  for (let n = 0; n < count; n++) await put('x'.repeat(MB));
};
const texts = async () => (await readAll(log, 't')).map(({ value }) => String(value));
const start = async () => (await log.ranges('t'))[0].start;
const files = (under = '.') =>
  readdirSync(join(dir, under), { recursive: true })
    .map((name) => join(dir, under, name))
    .filter((path) => statSync(path).isFile())
    .sort();
const bytesOnDisk = () => files().reduce((sum, path) => sum + statSync(path).size, 0);
/** The cleaner sets its timer again only when its sweep has finished. */
const sweepAfter = async (ms = SECOND) => {
  await clock.jump(ms);
  await eventually(() => clock.pending() > 0, { intervalMs: 1 });
};
const member = (group, more = {}) => {
  const offsets = [];
  const onBatch = ({ records }) => offsets.push(...records.map(({ offset }) => offset));
  const consumer = log.consume({ group, topics: ['t'], onBatch, onRevoke() {}, ...more });
  const commit = async (offset) => {
    await eventually(() => offsets.includes(offset - 1));
    await consumer.commit([{ ...at, offset }]);
  };
  return { consumer, offsets, commit };
};

/** On Linux the write itself flushes, if its file was opened so. */
const FLUSH = process.platform === 'linux' ? 'writev' : 'datasync';
const flagsOf = ({ fd }) =>
  Number.parseInt(/flags:\s+(\d+)/.exec(readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8'))[1], 8);

describe('writing', () => {
  test('nobody hears of a record before its flush has ended, and overlapping appends share the next flush', async () => {
    await create();
    await put('first');
    const flushes = [];
    const flushed = fileMethods[FLUSH];
    jest.spyOn(fileMethods, FLUSH).mockImplementation(async function (...given) {
      const result = await flushed.apply(this, given);
      if (FLUSH === 'writev') expect(flagsOf(this) & constants.O_DSYNC).not.toBe(0);
      await new Promise((resolve) => flushes.push(resolve));
      return result;
    });
    const acknowledged = [];
    const append = (text) => put(text).then(([offset]) => acknowledged.push(offset));
    append('a');
    await eventually(() => flushes.length === 1);
    const rest = Promise.all(['b', 'c', 'd'].map(append));
    expect([await texts(), acknowledged]).toEqual([['first'], []]);
    flushes[0]();
    await eventually(() => flushes.length === 2);
    expect(acknowledged).toEqual([1]);
    flushes[1]();
    await rest;
    expect([acknowledged, flushes.length]).toEqual([[1, 2, 3, 4], 2]);
  });

  test('a write that stores more than it reports leaves each record once', async () => {
    await create();
    const { writev } = fileMethods;
    jest.spyOn(fileMethods, 'writev').mockImplementationOnce(async function (buffers) {
      await writev.call(this, buffers);
      return { bytesWritten: 30 };
    });
    await put('a');
    await put('b');
    await reopen();
    expect([await texts(), errors]).toEqual([['a', 'b'], []]);
  });

  test('a full disk rejects, says so, leaves nothing half written, and is over without a further append', async () => {
    await create();
    await put('before');
    const { writev } = fileMethods;
    const full = Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    jest.spyOn(fileMethods, 'writev').mockImplementation(function ([bytes]) {
      return writev.call(this, [bytes.subarray(0, 30)]);
    });
    jest.spyOn(fileMethods, 'appendFile').mockRejectedValue(full);
    await expect(put('refused')).rejects.toThrow('the disk is full');
    await expect(put('refused too')).rejects.toMatchObject({ code: 'LOG_UNAVAILABLE' });
    expect(errors).toEqual([log.trouble()]);

    jest.restoreAllMocks();
    await sweepAfter();
    expect(log.trouble()).toBeUndefined();
    await put('after');
    await reopen();
    expect(await texts()).toEqual(['before', 'after']);
  });
});

describe('opening', () => {
  test('finds topics, records and offsets again, without being told of the topic', async () => {
    await create({ partitions: 2, queue: true });
    await put('a', 'b');
    await member('g').commit(1);
    await reopen();
    expect([await log.listTopics(), await log.committed('g', 't')]).toEqual([['t'], [1, undefined]]);
    expect(await put('c')).toEqual([2]);
    const { offsets } = member('g');
    await eventually(() => expect(offsets).toEqual([1, 2]));
  });

  test('reads a folder that the first release wrote', async () => {
    await reopen(() => cpSync(join(__dirname, 'fixtures/format-1'), dir, { recursive: true }));
    const timestamp = Date.UTC(2026, 0, 5);
    expect(await readAll(log, 't')).toEqual([
      { offset: 0, timestamp, key: Buffer.from('k'), value: Buffer.from('é'), headers: { h: Buffer.from('v') } },
      { offset: 1, timestamp, key: null, value: null, headers: {} },
    ]);
    expect(await log.committed('g', 't')).toEqual([1]);
  });

  test('refuses a newer format and changes nothing', async () => {
    await create();
    await put('a');
    writeFileSync(join(dir, 'format'), '2\n');
    appendFileSync(files('topics')[0], 'what a later release means by this is unknown');
    const contents = () => files().map((path) => [path, readFileSync(path)]);
    const before = contents();
    await expect(reopen()).rejects.toThrow(/has format 2 and this release reads 1/);
    expect(contents()).toEqual(before);
  });

  test.each([1, 27, 28, 40])('cuts off a write that a crash stopped after %d bytes', async (length) => {
    await create();
    await put('a');
    const [{ bytes }] = encodeFrames([{ value: Buffer.from('interrupted') }], 1, 0);
    await reopen(() => appendFileSync(files('topics')[0], bytes.subarray(0, length)));
    await put('b');
    expect([await texts(), errors]).toEqual([['a', 'b'], []]);
  });

  test('sets a damaged end aside, says so, and lets no group pass over the offsets that are used again', async () => {
    await create();
    await put('a');
    await put('rots');
    await member('g').commit(2);
    const [file] = files('topics');
    await reopen(() => writeFileSync(file, readFileSync(file, 'latin1').replace('rots', 'ROTS'), 'latin1'));
    expect(errors).toEqual([expect.stringContaining('checksum')]);
    expect(readFileSync(files('topics')[1], 'latin1')).toContain('ROTS');
    await put('b');
    await reopen();
    expect([await texts(), await log.committed('g', 't')]).toEqual([['a', 'b'], [1]]);
  });

  test('damage inside a compacted partition refuses the start, since all that follows would be forgotten', async () => {
    await create({ retention: 'compact' });
    for (const text of ['rots', 'later'])
      await log.append([{ topic: 't', partition: 0, key: text, value: Buffer.from(text) }]);
    const [file] = files('topics');
    const sound = readFileSync(file, 'latin1');
    await expect(reopen(() => writeFileSync(file, sound.replace('rots', 'ROTS'), 'latin1'))).rejects.toThrow(
      'is damaged',
    );
    await reopen(() => writeFileSync(file, sound, 'latin1'));
    expect(await texts()).toEqual(['rots', 'later']);
  });

  test('damage further back stops its partition with the file named, and hands on no wrong byte', async () => {
    await create();
    await put('a');
    await putMegabytes(9);
    const [file] = files('topics');
    await reopen(() => writeFileSync(file, readFileSync(file).fill('y', 1000, 1001)));
    const { consumer, offsets } = member('g');
    await eventually(() => expect(consumer.trouble()).toContain(`${file} is damaged at byte 41`));
    expect(offsets).toEqual([0]);
  });
});

describe('freeing', () => {
  test('a queue keeps what waits for any group, stopped or yet to commit, and frees the rest', async () => {
    await create({ queue: true });
    await putMegabytes(20);
    await sweepAfter(30 * DAY);
    expect(await start()).toBe(0);

    await member('idle').consumer.close();
    await reopen();
    const quick = member('quick');
    await quick.commit(20);
    await quick.consumer.close();
    await sweepAfter(30 * DAY);
    expect(await start()).toBe(0);

    const idle = member('idle');
    await idle.commit(10);
    await sweepAfter();
    expect(await start()).toBe(8);
    await idle.commit(20);
    await sweepAfter();
    expect(bytesOnDisk()).toBeLessThan(10_000);
    await reopen();
    expect(await put('next')).toEqual([20]);
  });

  test('a group that another has replaced holds a queue for its retention only', async () => {
    await create({ queue: true });
    await member('former').consumer.close();
    await putMegabytes(2);
    await member('present').commit(2);
    await sweepAfter(DAY - HOUR);
    expect(await start()).toBe(0);
    await sweepAfter(2 * HOUR);
    expect(await start()).toBe(2);
  });

  test('other topics keep what is consumed, expire by time, and tell a group what it missed', async () => {
    await create();
    await put('old', 'older');
    const early = member('g');
    await early.commit(1);
    await early.consumer.close();
    await sweepAfter(12 * HOUR);
    await put('young');
    expect(await texts()).toEqual(['old', 'older', 'young']);
    await reopen();
    await sweepAfter(13 * HOUR);
    expect(await texts()).toEqual(['young']);
    const onLoss = jest.fn();
    await member('g', { onLoss }).commit(3);
    expect(onLoss.mock.calls).toEqual([[at, 1, 2]]);
  });

  test('compaction keeps the last record of each key at its offset, and a deletion for a day', async () => {
    await create({ retention: 'compact' });
    const set = (key, value) => log.append([{ ...at, key, value: value && Buffer.from(value) }]);
    const churn = async () => {
      for (let n = 0; n < 12; n++) await set('busy', String(n).padEnd(100_000));
      await sweepAfter();
    };
    const kept = async () =>
      (await readAll(log, 't')).map(({ offset, key, value }) => `${offset} ${key} ${value}`.trim());
    await set('quiet', 'v');
    await set('deleted', 'v');
    await set('deleted', null);
    await churn();
    expect(await kept()).toEqual(['0 quiet v', '2 deleted null', '14 busy 11']);
    await sweepAfter(DAY);
    await churn();
    await reopen();
    await set('new', 'v');
    expect(await kept()).toEqual(['0 quiet v', '26 busy 11', '27 new v']);
    expect(bytesOnDisk()).toBeLessThan(110_000);
  });

  test('a time is found across files', async () => {
    await create();
    const times = [];
    for (let n = 0; n < 20; n++) {
      await putMegabytes(1);
      times.push(clock.now());
      await clock.advance(10);
    }
    await reopen();
    for (const n of [0, 7, 8, 9, 16, 19]) expect(await log.offsetsAt('t', times[n] - 5)).toEqual([n]);
  });
});
