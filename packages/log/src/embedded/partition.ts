import { existsSync } from 'node:fs';
import { readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Clock, Logger } from '@hookline/core';
import { createFolder, flushFolderOf, replaceFile } from './files.ts';
import { type Content, encodeFrames, type Frame } from './frame.ts';
import { Segment } from './segment.ts';

/** Space is freed a file at a time, and a start reads each partition's last file. */
const SEGMENT_BYTES = 8 * 1024 * 1024;
const SEGMENT_NAME = /^\d{16}\.log$/;

/** A folder of segments, of which the last takes the writes. Readers see a record only once it is durable. */
export class Partition {
  /** Called with the next commit's frames, so that a reader that keeps up never goes to the disk. */
  followers: ((frames: Frame[]) => void)[] = [];
  readonly segments: Segment[] = [];
  /** The commit that has not begun yet, which later appends join. */
  #gathering: { records: Content[]; written: Promise<number> } | undefined;
  /** Whatever changes the files runs in turn, after this. */
  #lastChange: Promise<unknown> = Promise.resolve();

  /** A compacted partition stays one file, so that one rename replaces all of it. */
  constructor(
    private readonly folder: string,
    private readonly compacted: boolean,
    private readonly clock: Clock,
  ) {}

  async open(logger: Logger): Promise<this> {
    const names = existsSync(this.folder) ? await readdir(this.folder) : [];
    for (const name of names.filter((name) => SEGMENT_NAME.test(name)).sort()) {
      const path = join(this.folder, name);
      this.segments.push(new Segment(path, Number.parseInt(name, 10), (await stat(path)).size));
    }
    await this.segments.at(-1)?.recover(logger, this.compacted);
    return this;
  }

  get start(): number {
    return this.segments[0]?.base ?? 0;
  }

  get end(): number {
    return this.segments.at(-1)?.next ?? 0;
  }

  /** Resolves with the first record's offset. Appends that arrive during a flush share the next one. */
  async append(records: readonly Content[]): Promise<number> {
    this.#gathering ??= { records: [], written: this.#inTurn(() => this.#commit()) };
    const { records: gathered, written } = this.#gathering;
    const ahead = gathered.length;
    for (const record of records) gathered.push(record);
    return (await written) + ahead;
  }

  /** About a megabyte of frames, from the one that holds or follows `from`; none at the end. */
  async read(from: number): Promise<Frame[]> {
    for (let base = from; ; ) {
      const segment = this.segments.findLast((segment) => segment.base <= base) ?? this.segments[0];
      if (!segment) return [];
      const following = this.segments.find(({ base }) => base > segment.base);
      const [result] = await Promise.allSettled([segment.read(from)]);
      // The file was freed or replaced under the read, so what came back means nothing.
      if (!this.segments.includes(segment)) continue;
      if (result.status === 'rejected') throw result.reason;
      if (result.value.length > 0 || !following) return result.value;
      base = following.base;
    }
  }

  /** Every frame from the one that holds or follows `from`. */
  async *frames(from: number): AsyncIterable<Frame> {
    for (let frames = await this.read(from); frames.length > 0; frames = await this.read(frames.at(-1)?.next ?? 0)) {
      yield* frames;
    }
  }

  /** Removes the files whose records all lie before `offset`. */
  freeBefore(offset: number): Promise<void> {
    return this.#inTurn(async () => {
      while ((this.segments[1]?.base ?? Number.POSITIVE_INFINITY) <= offset) await this.segments.shift()?.remove();
      if (offset < this.end || this.end === this.start) return;
      await this.#roll();
      await this.segments.shift()?.remove();
    });
  }

  /** Later records go to a new file, so that the present ones can expire without them. */
  seal(): Promise<unknown> {
    return this.#inTurn(() => this.#roll());
  }

  /** Replaces a compacted partition's file. Appends wait meanwhile, and `content` must keep the last record. */
  rewrite(content: () => AsyncIterable<Buffer>): Promise<void> {
    return this.#inTurn(async () => {
      const [old] = this.segments;
      if (!old) return;
      await old.close();
      await replaceFile(old.path, content(), (size) => {
        this.segments[0] = Object.assign(new Segment(old.path, old.base, size), { next: old.next });
      });
    });
  }

  close(): Promise<void> {
    return this.#inTurn(async () => this.segments.at(-1)?.close());
  }

  async #commit(): Promise<number> {
    // The requests that are ready now share this write.
    await nextTurn();
    const records = this.#gathering?.records ?? [];
    this.#gathering = undefined;
    const offset = this.end;
    const frames = encodeFrames(records, offset, this.clock.now());
    const last = this.segments.at(-1);
    await (last && (this.compacted || last.size < SEGMENT_BYTES) ? last : await this.#roll()).append(frames);
    for (const follower of this.followers.splice(0)) follower(frames);
    return offset;
  }

  /** The new file's name keeps the end offset, even when every record has been freed. */
  async #roll(): Promise<Segment> {
    const last = this.segments.at(-1);
    if (last?.size === 0) return last;
    await (last ? last.close() : createFolder(this.folder));
    const segment = new Segment(join(this.folder, `${String(this.end).padStart(16, '0')}.log`), this.end, 0);
    await writeFile(segment.path, '', { mode: 0o600 });
    this.segments.push(segment);
    await flushFolderOf(segment.path);
    return segment;
  }

  #inTurn<T>(change: () => Promise<T>): Promise<T> {
    const result = this.#lastChange.then(change);
    this.#lastChange = result.catch(() => {});
    return result;
  }
}
