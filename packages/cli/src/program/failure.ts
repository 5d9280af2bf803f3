import { HooklineError } from '@hookline/core/ports/service';
import { errorColors } from '../terminal/colors.ts';
import { inert } from '../terminal/inert.ts';

/** What the user can put right, in a line. Further lines, such as one for each fault of a file, follow it. */
export class Failure extends HooklineError {
  constructor(
    message: string,
    readonly lines: readonly string[] = [],
  ) {
    super('COMMAND_FAILED', message);
  }
}

/** A refusal of ours or of the system's is one line. Anything else is a bug, and keeps its stack. */
export function reportFailure(error: Error): void {
  if (!(error instanceof HooklineError || 'syscall' in error)) throw error;
  const lines = error instanceof Failure ? error.lines.map((line) => `  ${inert(line)}\n`) : [];
  process.stderr.write(`${errorColors.red('error:')} ${inert(error.message)}\n${lines.join('')}`);
  process.exitCode = 1;
}
