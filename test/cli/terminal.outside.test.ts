import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { eventually } from '@hookline/testkit/eventually';
import { startHookline } from '@hookline/testkit/hookline';
import { PROGRAM } from '@hookline/testkit/hookline-process';
import { startReceiver } from '@hookline/testkit/receiver';

/** Gives the program a real terminal, and ends with its exit code. */
const IN_A_TERMINAL = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
const CTRL_C = '\u0003';

let hookline = null;
let receiver = null;
const terminals = [];

beforeAll(async () => {
  [hookline, receiver] = await Promise.all([startHookline(), startReceiver()]);
});
afterAll(async () => {
  for (const terminal of terminals) terminal.kill();
  await Promise.all([hookline?.close(), receiver?.close()]);
});

function inTerminal(...args) {
  const env = { ...process.env, ...hookline.env, NO_COLOR: '1' };
  const terminal = spawn('python3', ['-c', IN_A_TERMINAL, process.execPath, PROGRAM, ...args], {
    cwd: hookline.home,
    env,
  });
  terminals.push(terminal);
  const closed = once(terminal, 'close');
  let screen = '';
  terminal.stdout.on('data', (text) => (screen += text));
  return {
    shows: (pattern) => eventually(() => pattern.exec(screen)),
    /** Resolves with the exit code. */
    async type(keys) {
      terminal.stdin.write(keys);
      return (await closed)[0];
    },
  };
}

test('a bulk replay shows its count, and starts only on a yes', async () => {
  const { id } = await hookline.api.post('webhooks', { url: receiver.url(), enabled: false });
  await hookline.api.publish([1, 2].map((data) => ({ event: 'a', data })));
  await eventually(async () => (await hookline.api.all('deliveries?status=undelivered')).length === 2);
  await hookline.api.patch(`webhooks/${id}`, { enabled: true });

  for (const [keys, code, replays] of [
    ['\r', 1, 0],
    [CTRL_C, 1, 0],
    ['y\r', 0, 1],
  ]) {
    const terminal = inTerminal('dlq', 'replay');
    await terminal.shows(/Replay 2 deliveries/);
    expect(await terminal.type(keys)).toBe(code);
    expect(await hookline.api.all('replays')).toHaveLength(replays);
  }
  await receiver.waitFor(2);
});

test('serve prints a link that signs in, and Ctrl-C, which reaches its whole process group, stops it cleanly', async () => {
  await hookline.stop();
  const terminal = inTerminal('serve');
  const [, key] = await terminal.shows(/#key=(\S+) /);
  expect(await hookline.as(key).get('me')).toMatchObject({ scope: 'admin', expiresAt: expect.any(String) });
  await hookline.api.publish([{ event: 'a', data: 3 }]);
  expect(await terminal.type(CTRL_C)).toBe(0);
  expect((await terminal.shows(/stopping.*stopped/s))[0]).not.toMatch(/WARN|ERROR/);
});
