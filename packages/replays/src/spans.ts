import type { Log, LogRecord } from '@hookline/log';
import { type DlqRange, type OffsetSpan, type Page, type PageRequest, Refusal } from '@hookline/registry';

/** A page of a filtered listing gives up after this many records, and its cursor carries on. */
const MOST_READ_FOR_A_PAGE = 100_000;

export const sizeOfSpans = (spans: readonly OffsetSpan[]): number =>
  spans.reduce((sum, { from, to }) => sum + to - from, 0);

export interface ResolvedSpan extends OffsetSpan {
  /** How many of the offsets that the range names retention has removed. */
  removed: number;
  /** The range starts at a time, and retention may have removed up to this many records from after that time. */
  mayHaveRemoved: number;
}

/** The retained offsets that a range of a topic stands for now. */
export async function resolveRange(log: Log, topic: string, range: DlqRange): Promise<ResolvedSpan[]> {
  const offsetsAt = (time?: number) => (time === undefined ? [] : log.offsetsAt(topic, time));
  const [retained, firsts, ends] = await Promise.all([log.ranges(topic), offsetsAt(range.from), offsetsAt(range.to)]);
  const { partition, fromOffset, toOffset = Number.POSITIVE_INFINITY } = range;
  if (partition === undefined && retained.length > 1 && (fromOffset ?? range.toOffset) !== undefined) {
    throw new Refusal('INVALID', `${topic} has ${retained.length} partitions, so offsets need one`, 'partition');
  }
  if (partition !== undefined && !retained[partition]) {
    throw new Refusal('INVALID', `the last partition of ${topic} is ${retained.length - 1}`, 'partition');
  }
  if ((fromOffset ?? 0) > toOffset) throw new Refusal('INVALID', 'the last offset is before the first', 'toOffset');
  return retained
    .filter((one) => one.partition === (partition ?? one.partition))
    .map(({ partition, start, end }) => {
      const first = Math.max(firsts[partition] ?? start, start);
      const from = Math.max(first, fromOffset ?? start);
      const to = Math.max(from, Math.min(end, ends[partition] ?? end, toOffset + 1));
      const gone = first > start ? 0 : Math.max(0, Math.min(start, toOffset + 1) - (fromOffset ?? 0));
      const byTime = range.from !== undefined;
      const removed = !byTime && fromOffset !== undefined ? gone : 0;
      return { partition, from, to, removed, mayHaveRemoved: byTime ? gone : 0 };
    });
}

/** A page of what `pick` keeps of a range: newest first, one partition after another. */
export async function pageOfRange<Row>(
  log: Log,
  topic: string,
  { range = {}, limit = 50, cursor }: PageRequest & { range?: DlqRange },
  pick: (record: LogRecord, partition: number) => Row | undefined,
): Promise<Page<Row>> {
  const place = /^(\d+)-(\d+)$/.exec(cursor ?? `0-${Number.MAX_SAFE_INTEGER}`);
  if (!place) throw new Refusal('INVALID', 'this is not a cursor that the list gave out', 'cursor');
  const data: Row[] = [];
  let read = 0;
  for (const span of await resolveRange(log, topic, range)) {
    const { partition } = span;
    if (partition < Number(place[1])) continue;
    let to = partition === Number(place[1]) ? Math.min(span.to, Number(place[2])) : span.to;
    while (to > span.from) {
      if (data.length >= limit || read >= MOST_READ_FOR_A_PAGE) return { data, nextCursor: `${partition}-${to}` };
      // A log reads forwards only, so go back in windows that double.
      const from = Math.max(span.from, to - Math.max(limit, read));
      const wanted = limit - data.length;
      const found: { row: Row; offset: number }[] = [];
      for await (const { records } of log.read({ topic, partition }, from, to)) {
        for (const record of records) {
          const row = pick(record, partition);
          if (row !== undefined) found.push({ row, offset: record.offset });
        }
        found.splice(0, found.length - wanted);
      }
      read += to - from;
      to = found.length === wanted ? (found[0]?.offset ?? from) : from;
      data.push(...found.reverse().map(({ row }) => row));
    }
  }
  return { data, nextCursor: null };
}
