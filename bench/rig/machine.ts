import { readdirSync, readFileSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';

/** Milliseconds on a clock that every process of the machine shares. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

export async function timed(work) {
  const startedAt = now();
  await work();
  return now() - startedAt;
}

const TICK_MS = 10;

export const childrenOf = (pid) =>
  (readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []).map(Number);

export function cpuMsOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * TICK_MS;
}

/** Every core's busy time: user, nice, system and interrupts. */
export function machineCpuMs() {
  const [user, nice, system, , , irq, softirq] = readFileSync('/proc/stat', 'utf8').match(/\d+/g).map(Number);
  return (user + nice + system + irq + softirq) * TICK_MS;
}

/** Starts counting. The result gives the CPU milliseconds since, for each named process and for the machine. */
export function meterCpu(pids) {
  const read = () => [['machine', machineCpuMs()], ...Object.entries(pids).map(([name, pid]) => [name, cpuMsOf(pid)])];
  const before = Object.fromEntries(read());
  return () => Object.fromEntries(read().map(([name, ms]) => [name, ms - before[name]]));
}

/** Of the process and its children, embedded ClickHouse being one. `VmRSS` is resident memory now, `VmHWM` its peak. */
export function memoryMbOf(pid, field = 'VmHWM') {
  const kbOf = (one) => Number(readFileSync(`/proc/${one}/status`, 'utf8').match(`${field}:\\s+(\\d+)`)[1]);
  return Math.round([pid, ...childrenOf(pid)].reduce((sum, one) => sum + kbOf(one), 0) / 1024);
}

export const bytesUnder = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce(
      (sum, entry) => sum + (statSync(join(entry.parentPath, entry.name), { throwIfNoEntry: false })?.size ?? 0),
      0,
    );

export const describeMachine = () => `${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`;
