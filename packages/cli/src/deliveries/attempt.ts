import type { Attempt } from '@hookline/wire';
import { colors } from '../terminal/colors.ts';
import { inert, inertLines } from '../terminal/inert.ts';
import { print } from '../terminal/print.ts';
import { type Columns, loose, time } from '../terminal/table.ts';

export const ATTEMPT_COLUMNS: Columns<Attempt> = {
  ATTEMPT: ({ number }) => number,
  AT: ({ at }) => time(at),
  MS: ({ durationMs }) => Math.round(durationMs),
  ANSWER: ({ response, code }) => ({ text: String(response?.status ?? code), tone: code ? 'red' : 'green' }),
  REPLAY: ({ replayId }) => replayId,
  REASON: ({ reason }) => loose(reason),
};

/** The request and its answer, as they went over the wire. */
export function printAttempt({ request, response, durationMs, reason }: Attempt): void {
  printMessage(`POST ${request.url}`, request.headers, request.body ?? '(the body has expired)');
  const took = `after ${Math.round(durationMs)} ms`;
  if (response) printMessage(`${response.status} ${took}`, response.headers, response.body);
  else print(colors.bold(inert(`No answer ${took}: ${reason}`)), '');
}

function printMessage(title: string, headers: Record<string, string>, body: string): void {
  const lines = Object.entries(headers).map(([name, value]) => colors.dim(inert(`${name}: ${value}`)));
  print(colors.bold(inert(title)), ...lines, ...(body ? ['', inertLines(body)] : []), '');
}
