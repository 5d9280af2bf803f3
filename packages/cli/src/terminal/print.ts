import { errorColors } from './colors.ts';
import { inert, inertLines } from './inert.ts';

/** A result, on standard output. The caller has made any text of others inert. */
export const print = (...lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`);

/** A remark beside the result, on standard error, so that a pipe gets the result alone. */
export const note = (text: string): void => void process.stderr.write(`${errorColors.dim(inert(text))}\n`);

export const warn = (text: string): void =>
  void process.stderr.write(`${errorColors.yellow('warning:')} ${inert(text)}\n`);

export const printJson = (value: unknown): void => print(inertLines(JSON.stringify(value, null, 2)));

export const printJsonLine = (value: unknown): void => print(inert(JSON.stringify(value)));

/** Prints the value with `--json`, and else the sentence or whatever the function prints. */
export function answer({ json }: { json?: boolean }, value: unknown, forPeople: string | (() => void)): void {
  if (json) printJson(value);
  else if (typeof forPeople === 'string') print(inert(forPeople));
  else forPeople();
}

export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** `1 event`, `1,200 deliveries`. */
export const counted = (count: number, noun: string): string =>
  `${grouped(count)} ${count === 1 ? noun : `${noun.replace(/(?<![aeo])y$/, 'ie')}s`}`;

/** How the user runs this program, for commands that they can paste. */
export const PROGRAM =
  process.argv[1]?.endsWith('/hookline') && !process.env.npm_execpath ? 'hookline' : 'npx hookline';
