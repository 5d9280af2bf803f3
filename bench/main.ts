import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startBroker } from './rig/broker.ts';
import { describeMachine } from './rig/machine.ts';
import { startReceiver } from './rig/receiver.ts';
import { calls } from './suites/calls.ts';
import { footprint, registered, soak } from './suites/footprint.ts';
import { history } from './suites/history.ts';
import { rate, retries } from './suites/pacing.ts';
import { replay } from './suites/replay.ts';
import { roles } from './suites/roles.ts';
import { sources } from './suites/sources.ts';
import { shapes, throughput } from './suites/throughput.ts';
import { backlog, latency } from './suites/waits.ts';

const SUITES = {
  throughput,
  shapes,
  latency,
  backlog,
  rate,
  retries,
  replay,
  footprint,
  soak,
  registered,
  roles,
  sources,
  history,
  calls,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: 'string', default: '1' },
    sender: { type: 'string', default: '' },
    case: { type: 'string', default: '' },
  },
});
const names = positionals.length > 0 ? positionals : ['throughput'];
if (!names.every((name) => Object.hasOwn(SUITES, name))) {
  console.error(
    `Usage: npm run bench -- [SUITE…] [--scale 0.1] [--sender PATTERN] [--case PATTERN]\nSuites: ${Object.keys(SUITES).join(', ')}`,
  );
  process.exit(2);
}

const dir = mkdtempSync(join(tmpdir(), 'hookline-bench-'));
let broker;
const rig = {
  dir,
  receiver: await startReceiver(dir),
  kafka: () => {
    broker ??= startBroker(rig);
    return broker;
  },
  scaled: (count) => Math.ceil(count * Number(values.scale)),
  chosen: (contenders) => contenders.filter(({ name }) => new RegExp(values.sender, 'i').test(name)),
  wants: (title) => new RegExp(values.case, 'i').test(title),
};

console.log(describeMachine());
try {
  for (const name of names) await SUITES[name](rig);
} finally {
  rig.receiver.close();
  await (await broker)?.close();
  rmSync(dir, { recursive: true, force: true });
}
