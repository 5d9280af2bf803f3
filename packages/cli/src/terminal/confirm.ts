import { createInterface } from 'node:readline';
import { Failure } from '../program/failure.ts';
import { inert } from './inert.ts';

/** True when there is a person to ask, who has not agreed beforehand. */
export const willAsk = ({ yes }: { yes?: boolean }): boolean =>
  !yes && Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Asks on the terminal, and fails the command on anything but a yes. */
export async function confirm(question: string): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const reply = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve('')).question(`${inert(question)} [y/N] `, resolve);
  });
  terminal.close();
  if (!/^y(es)?$/i.test(reply.trim())) throw new Failure('Stopped; nothing was changed.');
}
