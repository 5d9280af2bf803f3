import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MINUTE } from '@hookline/core';
import { afterTest, readiness, startProgram, startTrial } from './trial.ts';

const DISK_BYTES = 64 * 1024 * 1024;

/** A small file system, mounted in a namespace of its own so that it needs no root. Linux only. */
async function smallDisk(mountPoint: string) {
  mkdirSync(mountPoint);
  const script = `mount -t tmpfs -o size=${DISK_BYTES} tmpfs "$0" && echo mounted && exec cat`;
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, mountPoint]);
  afterTest(() => holder.kill());
  const said = await Promise.race([once(holder.stdout, 'data'), once(holder.stderr, 'data'), once(holder, 'exit')]);
  expect(String(said)).toBe('mounted\n');
  return `/proc/${holder.pid}/root${mountPoint}`;
}

function moveFolder(from: string, to: string) {
  for (const name of ['.', ...readdirSync(from, { recursive: true, encoding: 'utf8' })]) {
    if (statSync(join(from, name)).isDirectory()) mkdirSync(join(to, name));
    else writeFileSync(join(to, name), readFileSync(join(from, name)));
  }
  rmSync(from, { recursive: true });
  symlinkSync(to, from);
}

test(
  'a full disk under the embedded log refuses events, loses nothing, and is over once there is room',
  async () => {
    const hookline = await startProgram();
    await hookline.stop();
    const disk = await smallDisk(join(hookline.home, 'disk'));
    moveFolder(join(hookline.dataDir, 'log'), join(disk, 'log'));
    await hookline.restart();
    const trial = await startTrial(hookline);

    // The log frees what has been consumed, so whatever filled the disk must go on filling it.
    const filler = join(disk, 'filler');
    const fill = () => writeFileSync(filler, Buffer.alloc(DISK_BYTES), { flag: 'a' });
    const filling = setInterval(() => expect(fill).toThrow('ENOSPC'), 50);
    afterTest(() => clearInterval(filling));
    const refusalMs = await trial.refusal();
    await readiness(hookline, 'unready', /the disk is full/);
    expect(hookline.output()).toContain('the disk is full');
    for (let count = 0; count < 40; count++) await trial.refusal();

    clearInterval(filling);
    rmSync(filler);
    await readiness(hookline, 'ready');
    await trial.flows();
    await trial.verdict({ mayRepeat: () => true, refusalMs });
  },
  3 * MINUTE,
);
