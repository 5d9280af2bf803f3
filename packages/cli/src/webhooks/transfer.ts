import { NDJSON } from '@hookline/wire';
import { ApiFailure } from '../client/api.ts';
import { connect } from '../client/connect.ts';
import { nameOf, openInput } from '../files/input.ts';
import { type JsonValue, jsonValues } from '../files/json-values.ts';
import { writeOutput } from '../files/output.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { answer, grouped, note } from '../terminal/print.ts';

const WEBHOOK_BYTES = 1024 * 1024;

export async function exportWebhooks(options: CommonOptions & { tenant?: string; secrets?: true; output?: string }) {
  const { tenant, secrets, output } = options;
  const lines = await connect(options).open('exportWebhooks', { query: { tenant, secrets } });
  await writeOutput(lines.setEncoding('utf8'), output, { secret: secrets });
  if (!secrets) note('Secrets are left out. To move the webhooks to another Hookline, add --secrets.');
}

export async function importWebhooks(options: CommonOptions & { dryRun?: true }, file: string): Promise<void> {
  const webhooks: JsonValue[] = [];
  for await (const values of jsonValues(openInput(file), WEBHOOK_BYTES))
    for (const value of values) webhooks.push(value);
  if (webhooks.length === 0) throw new Failure(`There is no webhook in ${nameOf(file)}.`);

  // Read as Latin-1, each byte stays itself, so the API judges the text as it was saved.
  const lines = webhooks.map(({ bytes }) => bytes.toString('latin1').replaceAll('\n', ' '));
  const bytes = { type: NDJSON, content: Buffer.from(lines.join('\n'), 'latin1') };
  const inFile = (fault: string) => fault.replace(/^line (\d+)/, (line, number) => webhooks[number - 1]?.place ?? line);
  const counts = await connect(options)
    .call('importWebhooks', { query: { dryRun: options.dryRun }, bytes })
    .catch((error) => {
      if (!(error instanceof ApiFailure) || error.problem.status >= 500) throw error;
      throw new Failure(inFile(error.message), [...error.lines.map(inFile), 'Nothing was changed.']);
    });
  const summary = `${grouped(counts.created)} created, ${grouped(counts.updated)} updated, ${grouped(counts.unchanged)} unchanged`;
  answer(options, counts, options.dryRun ? `An import would leave ${summary}.` : `${summary}.`);
}
