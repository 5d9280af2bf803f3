#!/usr/bin/env node
import { COMMANDS } from './commands/index.ts';
import { buildProgram } from './program/build.ts';
import { reportFailure } from './program/failure.ts';

// A reader such as `head` may leave early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

await buildProgram(COMMANDS).parseAsync().catch(reportFailure);
