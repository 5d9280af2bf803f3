import { writeOutput } from '../files/output.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { checkSettings } from '../settings/check.ts';
import { answer, counted } from '../terminal/print.ts';
import { encodeBackup } from './backup-file.ts';
import { readConfig } from './config-records.ts';
import { checkLogExists, withLog } from './with-log.ts';

export async function backup(options: CommonOptions, file: string): Promise<void> {
  const settings = checkSettings(options.settings);
  checkLogExists(settings);
  const records = await withLog(settings, (log) => readConfig(log, settings));
  if (records.size === 0) throw new Failure(`There is nothing under the topic prefix ${settings.topicPrefix} to save.`);
  await writeOutput(encodeBackup(records, new Date()), file, { secret: true });
  if (file === '-') return;
  const saved = `Saved ${counted(records.size, 'record')} to ${file}. It opens only with the master key, so keep that too.`;
  answer(options, { file, records: records.size }, saved);
}
