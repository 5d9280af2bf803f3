import { statSync } from 'node:fs';
import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from '../client/connect.ts';
import { nameOf, openInput } from '../files/input.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { answer, counted, grouped } from '../terminal/print.ts';
import { startProgress } from '../terminal/progress.ts';
import { type Allowance, checkEvents, eventsOf, faultOf } from './check.ts';
import { Publisher } from './publisher.ts';

export async function send(
  options: CommonOptions & { dryRun?: boolean; stream?: boolean },
  file: string,
): Promise<void> {
  const input = openInput(file);
  const api = connect(options);
  const allowance = await api.call('getMe');
  const progress = startProgress();
  const onChecked = (count: number) => progress.show(undefined, `${grouped(count)} checked`);
  const ids: string[] = [];
  let total: number | undefined;
  const publisher = new Publisher(api, (stored) => {
    if (options.json || ids.length === 0) ids.push(...stored);
    progress.show(total && publisher.stored / total, `${grouped(publisher.stored)} sent`);
  });

  try {
    if (options.dryRun) total = await checkEvents(input, allowance, onChecked);
    else if (options.stream) await sendAsItArrives(input, allowance, publisher);
    else {
      const [first, again] = await twice(input, file);
      total = await checkEvents(first, allowance, onChecked);
      for await (const events of eventsOf(again())) for (const event of events) await publisher.add(event);
      await publisher.flush();
    }
  } finally {
    progress.clear();
  }

  const count = total ?? publisher.stored;
  if (count === 0) throw new Failure(`There is no event in ${nameOf(file)}.`);
  if (options.dryRun) return answer(options, { dryRun: true, count }, `${counted(count, 'event')} checked; none sent.`);
  answer(options, { count, ids }, `Published ${counted(count, 'event')}${count === 1 ? `: ${ids[0]}` : '.'}`);
}

async function sendAsItArrives(input: AsyncIterable<Buffer>, allowance: Allowance, publisher: Publisher) {
  for await (const events of eventsOf(input)) {
    for (const event of events) {
      const fault = faultOf(event, allowance);
      if (fault) {
        await publisher.flush();
        throw new Failure(fault, [`Sent before it: ${counted(publisher.stored, 'event')}.`]);
      }
      await publisher.add(event);
    }
    await publisher.flush();
  }
}

/** The input, and a way to read it again. What comes through a pipe is kept in a file without a name meanwhile. */
async function twice(
  input: AsyncIterable<Buffer>,
  file: string,
): Promise<[AsyncIterable<Buffer>, () => AsyncIterable<Buffer>]> {
  if (file !== '-' && statSync(file).isFile()) return [input, () => openInput(file)];
  const folder = await mkdtemp(join(tmpdir(), 'hookline-send-'));
  const copy = await open(join(folder, 'events'), 'w+');
  await rm(folder, { recursive: true });
  async function* copying() {
    for await (const chunk of input) {
      await copy.appendFile(chunk);
      yield chunk;
    }
  }
  return [copying(), () => copy.createReadStream({ start: 0 })];
}
