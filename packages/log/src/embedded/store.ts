import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Clock, HooklineError, type Logger, messageOf } from '@hookline/core';
import type { TopicPartition } from '../port.ts';
import { Catalog, type StoredTopic } from './catalog.ts';
import { createFolder, replaceFile } from './files.ts';
import { Partition } from './partition.ts';

export interface EmbeddedLogOptions {
  /** A folder of the log's own, which no other process uses. It is created if it is missing. */
  dir: string;
  clock: Clock;
  logger: Logger;
}

const FORMAT = 1;
/** A few bytes may still fit in a full disk's last blocks, so only a write of this size shows that it has room. */
const PROBE_BYTES = 1024 * 1024;

/**
 * The log's folder:
 *
 *     format                     the version of everything below
 *     catalog/                   the topics and the groups' offsets
 *     topics/NAME-PARTITION/     segments, each named for its first offset
 */
export class Store {
  /** Why writes fail, from the first that does until a probe succeeds. */
  writeTrouble: string | undefined;
  readonly #partitions = new Map<string, Partition[]>();

  private constructor(
    readonly options: EmbeddedLogOptions,
    readonly catalog: Catalog,
  ) {}

  static async open(options: EmbeddedLogOptions): Promise<Store> {
    await checkFormat(options.dir);
    const partition = await new Partition(join(options.dir, 'catalog'), true, options.clock).open(options.logger);
    const store = new Store(options, await new Catalog(partition).load());
    for (const topic of store.catalog.topics.values()) await store.#openTopic(topic);
    return store;
  }

  /** An existing topic keeps its partitions and takes the other settings. */
  async putTopic(topic: StoredTopic): Promise<void> {
    const partitions = this.#partitions.get(topic.name) ?? (await this.#openTopic(topic));
    this.catalog.setTopic({ ...topic, partitions: partitions.length });
  }

  partitionsOf(topic: string): readonly Partition[] {
    return this.#partitions.get(topic) ?? unknown(`topic ${topic}`);
  }

  partition({ topic, partition }: TopicPartition): Partition {
    return this.partitionsOf(topic)[partition] ?? unknown(`partition ${partition} of ${topic}`);
  }

  /** Turns a write's failure into the log's trouble. */
  async writing<T>(write: Promise<T>): Promise<T> {
    try {
      return await write;
    } catch (cause) {
      const why = (cause as NodeJS.ErrnoException).code === 'ENOSPC' ? 'the disk is full' : messageOf(cause);
      const trouble = `the log in ${this.options.dir} cannot be written: ${why}`;
      if (!this.writeTrouble) this.options.logger.error({}, trouble);
      this.writeTrouble = trouble;
      throw new HooklineError('LOG_UNAVAILABLE', trouble, { cause });
    }
  }

  saveCatalog(): Promise<void> {
    return this.writing(this.catalog.save());
  }

  /** Ends the trouble if the disk takes writes again, whether or not anyone is trying to append. */
  async probe(): Promise<void> {
    if (!this.writeTrouble) return;
    const path = join(this.options.dir, 'probe');
    await this.writing(replaceFile(path, Buffer.alloc(PROBE_BYTES)).then(() => rm(path)));
    await this.saveCatalog();
    this.writeTrouble = undefined;
    this.options.logger.info({}, 'the log can be written again');
  }

  async close(): Promise<void> {
    const partitions = [this.catalog.partition, ...[...this.#partitions.values()].flat()];
    await Promise.all(partitions.map((partition) => partition.close()));
  }

  async #openTopic({ name, partitions: length, retention }: StoredTopic): Promise<Partition[]> {
    const { dir, clock, logger } = this.options;
    const partitions = Array.from({ length }, (_, index) => {
      const folder = join(dir, 'topics', `${encodeURIComponent(name)}-${index}`);
      return new Partition(folder, retention === 'compact', clock);
    });
    await Promise.all(partitions.map((partition) => partition.open(logger)));
    // After a damaged end was set aside its offsets are given out again, and a group must not pass over those.
    for (const group of this.catalog.groupsOf(name).keys()) {
      partitions.forEach(({ end }, partition) => {
        const at = { topic: name, partition };
        if ((this.catalog.committed(group, at) ?? 0) > end) this.catalog.setOffset(group, at, end);
      });
    }
    await this.saveCatalog();
    if (!this.#partitions.has(name)) this.#partitions.set(name, partitions);
    return partitions;
  }
}

async function checkFormat(dir: string): Promise<void> {
  const path = join(dir, 'format');
  if (!existsSync(path)) {
    await createFolder(dir);
    await createFolder(join(dir, 'topics'));
    await replaceFile(path, `${FORMAT}\n`);
  }
  const format = (await readFile(path, 'utf8')).trim();
  if (format === String(FORMAT)) return;
  throw new HooklineError(
    'NEWER_DATA',
    `the log in ${dir} has format ${format} and this release reads ${FORMAT}: upgrade Hookline; nothing was changed`,
  );
}

function unknown(what: string): never {
  throw new HooklineError('UNKNOWN_TOPIC', `the log has no ${what}`);
}
