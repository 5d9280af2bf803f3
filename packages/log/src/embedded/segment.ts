import { constants, type FileHandle, open, readFile, rm, truncate, writeFile } from 'node:fs/promises';
import { HooklineError, type Logger } from '@hookline/core';
import { lengthOf } from '../field.ts';
import { withFile } from './files.ts';
import { type Frame, frameAt } from './frame.ts';

const READ_BYTES = 1024 * 1024;
/** A read starts at most this far, and one frame, before the record that it wants. */
const MARK_EVERY_BYTES = 64 * 1024;

/** `O_DSYNC` writes and flushes in one trip to the thread pool. Only Linux then flushes the drive's cache too. */
const WRITES_FLUSH = process.platform === 'linux';
const FLUSHING_APPEND = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_DSYNC;

/**
 * One file of frames, named for the first offset that it may hold. It is read with plain reads and never mapped, so
 * that what waits on disk takes none of the process's memory.
 */
export class Segment {
  /** The offset after, and the time of, the last frame that has been written or read. */
  next: number;
  newest = 0;
  #oldest: number | undefined;
  #seenBytes = 0;
  /** Where some of the frames start, learnt while writing and reading. */
  readonly #marks: { offset: number; position: number }[];
  #writer: FileHandle | undefined;
  /** A failed write may have left bytes beyond `size`. */
  #hasLeftovers = false;

  /** `size` counts only what is durable. */
  constructor(
    readonly path: string,
    readonly base: number,
    public size: number,
  ) {
    this.next = base;
    this.#marks = [{ offset: base, position: 0 }];
  }

  /** Resolves when the frames are on the disk itself. One call at a time. */
  async append(frames: readonly Frame[]): Promise<void> {
    const writer = await this.#openForWriting();
    this.#hasLeftovers = true;
    const buffers = frames.map(({ bytes }) => bytes);
    const { bytesWritten } = await writer.writev(buffers);
    // A write that fills the disk, or whose later part fails to flush, stops short without an error. Writing the rest
    // again brings out an error that lasts.
    if (bytesWritten < lengthOf(buffers)) {
      await writer.truncate(this.size + bytesWritten);
      await writer.appendFile(Buffer.concat(buffers).subarray(bytesWritten));
    }
    if (!WRITES_FLUSH) await writer.datasync();
    this.#hasLeftovers = false;
    for (const frame of frames) this.size = this.#note(frame, this.size);
  }

  /** About a megabyte of frames, from the one that holds or follows `from`; none when there is no such frame. */
  read(from: number): Promise<Frame[]> {
    return withFile(this.path, 'r', async (file) => {
      const frames: Frame[] = [];
      let position = this.#marks.findLast(({ offset }) => offset <= from)?.position ?? 0;
      for (let wanted = READ_BYTES; frames.length === 0 && position < this.size; ) {
        const buffer = Buffer.allocUnsafe(Math.min(wanted, this.size - position));
        const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
        const data = buffer.subarray(0, bytesRead);
        const start = position;
        let frame = frameAt(data, 0);
        for (; frame !== 'damaged' && 'bytes' in frame; frame = frameAt(data, position - start)) {
          if (frame.next > from) frames.push(frame);
          position = this.#note(frame, position);
        }
        if (position > start) continue;
        if (frame === 'damaged' || frame.needs <= wanted) throw this.#damageAt(position);
        wanted = frame.needs;
      }
      return frames;
    });
  }

  /** The time of its first record, if it has one. */
  async oldest(): Promise<number | undefined> {
    if (this.#oldest === undefined && this.size > 0) await this.read(this.base);
    return this.#oldest;
  }

  /** Reads to the end, after which `next` and `newest` are those of the whole file. */
  async scan(): Promise<void> {
    while (this.#seenBytes < this.size && (await this.read(this.next)).length > 0);
  }

  /**
   * Finds the end of a partition's last file, and cuts off a write that a crash interrupted. A compacted partition is all
   * in that file, so there damage with a sound frame behind it is refused.
   */
  async recover(logger: Logger, compacted: boolean): Promise<void> {
    const data = await readFile(this.path);
    let frame = frameAt(data, 0);
    for (this.size = 0; frame !== 'damaged' && 'bytes' in frame; frame = frameAt(data, this.size)) {
      this.size = this.#note(frame, this.size);
    }
    if (frame === 'damaged') {
      for (let at = this.size + 1; compacted && at < data.length; at++) {
        const later = frameAt(data, at);
        if (later !== 'damaged' && 'bytes' in later) throw this.#damageAt(this.size);
      }
      const keptIn = `${this.path}.damaged-${this.size}`;
      await writeFile(keptIn, data.subarray(this.size), { flush: true, mode: 0o600 });
      logger.error(
        { file: this.path, keptIn, bytes: data.length - this.size },
        'the end of a log file fails its checksum and was set aside; after a power cut, that is an unacknowledged write',
      );
    }
    if (this.size < data.length) await truncate(this.path, this.size);
    // A killed process may have written what it never flushed, and readers are about to act on it.
    if (data.length > 0) await withFile(this.path, 'r+', (file) => file.datasync());
  }

  /** Leaves the file with whole frames only. A later `append` opens it again. */
  async close(): Promise<void> {
    if (this.#hasLeftovers) await this.#openForWriting();
    const writer = this.#writer;
    this.#writer = undefined;
    await writer?.close();
  }

  async remove(): Promise<void> {
    await this.close();
    await rm(this.path, { force: true });
  }

  async #openForWriting(): Promise<FileHandle> {
    this.#writer ??= await open(this.path, WRITES_FLUSH ? FLUSHING_APPEND : 'a', 0o600);
    if (this.#hasLeftovers) {
      await this.#writer.truncate(this.size);
      await this.#writer.datasync();
      this.#hasLeftovers = false;
    }
    return this.#writer;
  }

  /** Gives the position after the frame. */
  #note({ offset, next, timestamp, bytes }: Frame, position: number): number {
    if (position >= (this.#marks.at(-1)?.position ?? 0) + MARK_EVERY_BYTES) this.#marks.push({ offset, position });
    if (position === 0) this.#oldest = timestamp;
    this.#seenBytes = Math.max(this.#seenBytes, position + bytes.length);
    if (next > this.next) {
      this.next = next;
      this.newest = timestamp;
    }
    return position + bytes.length;
  }

  #damageAt(position: number): HooklineError {
    const remedy = `restore it, or stop Hookline and cut it to ${position} bytes to give up the rest of its records`;
    return new HooklineError('LOG_DAMAGED', `${this.path} is damaged at byte ${position}: ${remedy}`);
  }
}
