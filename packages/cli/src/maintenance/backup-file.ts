import { createHash } from 'node:crypto';
import { z } from 'zod';
import { Failure } from '../program/failure.ts';
import type { ConfigRecords } from './config-records.ts';

/** A backup is NDJSON: this header, then one `[key, value]` a line. */
const Header = z.object({ hookline: z.literal('backup'), version: z.int(), records: z.int(), sha256: z.string() });
const Line = z.tuple([z.string(), z.string()]);
const VERSION = 1;

function digestOf(records: ConfigRecords): string {
  const digest = createHash('sha256');
  for (const record of records) digest.update(JSON.stringify(record));
  return digest.digest('hex');
}

export function* encodeBackup(records: ConfigRecords, createdAt: Date): Generator<string> {
  const header = { hookline: 'backup', version: VERSION, createdAt, records: records.size, sha256: digestOf(records) };
  for (const line of [header, ...records]) yield `${JSON.stringify(line)}\n`;
}

/** Refuses a file that is not whole, before anything is done with it. */
export function decodeBackup(text: string): ConfigRecords {
  const [first = '', ...lines] = text.split('\n').filter((line) => line.trim());
  const header = parsed(Header, first);
  if (!header)
    throw new Failure('This is no file of hookline backup. An export of webhooks goes to: hookline webhooks import');
  if (header.version > VERSION)
    throw new Failure(`The backup has version ${header.version}: restore it with a newer Hookline.`);
  const records: ConfigRecords = new Map(
    lines.map((line) => parsed(Line, line)).filter((record) => record !== undefined),
  );
  if (digestOf(records) !== header.sha256) {
    throw new Failure(
      `The backup is cut short or altered (${records.size} of its ${header.records} records can be read).`,
    );
  }
  return records;
}

function parsed<Shape>(schema: z.ZodType<Shape>, line: string): Shape | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
