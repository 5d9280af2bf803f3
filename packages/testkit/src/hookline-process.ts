import { spawn } from 'node:child_process';
import { join } from 'node:path';

/** The built program. Tests and benchmarks run from the repository's root. */
export const PROGRAM = join(process.cwd(), 'dist/hookline.js');

/** Starts the built program with only the given `HOOKLINE_…` settings, whatever the developer's shell holds. */
export function spawnHookline(args, { env = {}, cwd, input } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(HOOKLINE_|FORCE_COLOR$)/.test(name));
  const child = spawn(process.execPath, [PROGRAM, ...args], { cwd, env: { ...Object.fromEntries(inherited), ...env } });
  const printed = { stdout: '', stderr: '', both: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      printed[stream] += text;
      printed.both += text;
    });
  }
  // A command may end before it has read its input.
  child.stdin.on('error', () => {}).end(input);
  const exited = new Promise((resolve) => child.on('close', (code, signal) => resolve({ code, signal })));
  return {
    pid: child.pid,
    exited,
    running: () => child.exitCode === null && child.signalCode === null,
    stdout: () => printed.stdout,
    stderr: () => printed.stderr,
    output: () => printed.both,
    /** Sends the signal if it still runs, and resolves when it has ended. */
    signal(name) {
      child.kill(name);
      return exited;
    },
  };
}

/** Runs a command to its end. One that does not end is killed, and has no `code`. */
export async function runHookline(args, options) {
  const command = spawnHookline(args, options);
  const limit = setTimeout(() => command.signal('SIGKILL'), options?.timeoutMs ?? 55_000);
  const { code } = await command.exited;
  clearTimeout(limit);
  return { code, stdout: command.stdout(), stderr: command.stderr() };
}
