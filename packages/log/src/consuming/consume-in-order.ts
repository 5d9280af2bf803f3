import { Fifo, SECOND, type Service, sleep, within } from '@hookline/core';
import type { LogRecord, TopicPartition } from '../port.ts';
import { type Feed, sizeOf, type Ticket } from './feed.ts';
import { GroupReader, type ReaderOptions } from './group-reader.ts';
import { keepTrying } from './keep-trying.ts';

/** How long a stop waits for work in hand that cannot be written. What is abandoned is not committed. */
export const STOP_WAIT_MS = 10 * SECOND;

export interface Records extends TopicPartition {
  records: LogRecord[];
}

export interface InOrderOptions extends ReaderOptions {
  /** Completes "cannot …" while `handle` fails. */
  what: string;
  /** About the most that one call of `handle` is given. */
  maxBytes: number;
  /** How long to go on gathering now, unless `maxBytes` is reached first. By default there is no wait. */
  lingerMs?(): number;
  /** Each partition gets calls of its own, so that one that is stuck holds up no other. */
  apart?: boolean;
  /**
   * Values are copied into memory that the next call uses again, so `handle` must keep none. For long lingers: buffers
   * that live that long are freed only by a collection of the whole heap, which every 64 MB of them sets off.
   */
  lends?: boolean;
  /** Called again with the same records until it resolves. Only then are they committed. */
  handle(gathered: Records[]): Promise<void>;
}

/** The partitions whose records are handled together, one call at a time. */
interface Track {
  ready: Fifo<Feed>;
  queued: Set<Feed>;
  /** Ends the linger. */
  onRecords?: () => void;
  /** See `lends`. */
  lent?: Buffer;
  running?: Promise<void>;
  trouble?: string;
}

function copiedTo(room: Buffer, record: LogRecord): LogRecord {
  const { value } = record;
  return value && value.length <= room.length ? { ...record, value: room.subarray(0, value.copy(room)) } : record;
}

/** Hands whatever has gathered to `handle` as soon as its last call has ended. */
export function consumeInOrder(options: InOrderOptions): Service {
  const { clock, logger, what, maxBytes, handle } = options;
  const tracks = new Map<string, Track>();
  const stopping = new AbortController();

  const reader = new GroupReader(options, {
    onRecords(feed) {
      const name = options.apart ? `${feed.partition}/${feed.topic}` : '';
      const track: Track = tracks.get(name) ?? { ready: new Fifo(), queued: new Set() };
      tracks.set(name, track);
      enqueue(track, feed);
      track.onRecords?.();
      track.running ??= run(track);
    },
  });

  function enqueue(track: Track, feed: Feed): void {
    if (track.queued.has(feed)) return;
    track.queued.add(feed);
    track.ready.push(feed);
  }

  async function run(track: Track): Promise<void> {
    // One fetch brings a batch for each partition; let them all arrive.
    await Promise.resolve();
    while (track.ready.length > 0 && !stopping.signal.aborted) {
      const { gathered, tickets } = await gather(track);
      if (gathered.length === 0) continue;
      const onTrouble = (trouble: string | undefined) => {
        track.trouble = trouble;
      };
      const ours = () => gathered.filter((_, index) => !tickets[index]?.feed.revoked);
      const trying = { clock, logger, what, signal: stopping.signal, onTrouble };
      if (await keepTrying(trying, () => handle(ours()))) for (const ticket of tickets) ticket.unfinished = 0;
    }
    track.running = undefined;
  }

  async function gather(track: Track): Promise<{ gathered: Records[]; tickets: Ticket[] }> {
    const gathered: Records[] = [];
    const tickets: Ticket[] = [];
    let bytes = 0;
    if (options.lends) track.lent ??= Buffer.allocUnsafeSlow(maxBytes);
    let full: AbortController | undefined;
    const takeReady = () => {
      while (bytes < maxBytes) {
        const feed = track.ready.shift();
        if (feed === undefined) return;
        track.queued.delete(feed);
        if (feed.revoked || feed.peek() === undefined) continue;
        const records: LogRecord[] = [];
        tickets.push(feed.open(1));
        gathered.push({ topic: feed.topic, partition: feed.partition, records });
        for (let record = feed.take(); record !== undefined; record = bytes < maxBytes ? feed.take() : undefined) {
          records.push(track.lent ? copiedTo(track.lent.subarray(bytes), record) : record);
          bytes += sizeOf(record);
        }
        if (feed.peek() !== undefined) enqueue(track, feed);
      }
      full?.abort();
    };
    takeReady();
    const lingerMs = options.lingerMs?.() ?? 0;
    if (lingerMs > 0 && bytes < maxBytes) {
      full = new AbortController();
      track.onRecords = takeReady;
      await sleep(clock, lingerMs, full.signal);
      track.onRecords = undefined;
    }
    return { gathered, tickets };
  }

  return {
    trouble: () => reader.trouble() ?? [...tracks.values()].find((track) => track.trouble)?.trouble,
    async stop() {
      stopping.abort();
      await within(clock, STOP_WAIT_MS, Promise.all([...tracks.values()].map((track) => track.running)));
      await reader.close();
    },
  };
}
