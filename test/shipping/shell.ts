import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Runs a program as a stranger would, without what npm and the tests put in the environment. Gives what it printed. */
export async function run(command, args, { cwd = process.cwd(), env = {} } = {}) {
  const options = { cwd, env: { ...strangersEnv(), ...env }, maxBuffer: 2 ** 26 };
  try {
    return (await promisify(execFile)(command, args, options)).stdout;
  } catch (error) {
    if (error.code === 'ENOENT') throw new Error(`This test needs ${command} on the PATH.`);
    throw new Error(`${command} ${args.join(' ')} failed:\n${error.stdout}${error.stderr}`);
  }
}

export const strangersEnv = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|command|config_local)|HOOKLINE_|NODE_ENV)/.test(name),
    ),
  );

/** A folder outside the checkout, removed after the file's tests. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'hookline-outside-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
