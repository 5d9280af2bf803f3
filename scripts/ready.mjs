// Makes a checkout ready to run: installs when the lock file is newer than the install, then builds.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const installed = changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');

// An install ends by building, through the `prepare` script. Progress goes to stderr, clear of the command's own output.
const command = installed ? 'npm run --silent build' : 'npm ci --include=dev';
process.exitCode = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status ?? 1;
