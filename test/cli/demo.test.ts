import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { runHookline } from '@hookline/testkit/hookline-process';

test("the demo ends with each receiver's fate, whatever the user's settings, and leaves nothing behind", async () => {
  const env = { HOOKLINE_PORT: '0', HOOKLINE_ROLES: 'router' };
  const { code, stdout } = await runHookline(['demo', '--once', '--json'], { env, cwd: tmpdir() });
  const [{ dataDir }, ...lines] = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(code).toBe(0);
  expect(lines.pop().summary).toMatchObject([
    { status: 'delivered', attemptCount: 1 },
    { status: 'delivered', attemptCount: 3 },
    { status: 'undelivered', attemptCount: 6, code: 'WEBHOOK_EXHAUSTED' },
  ]);
  expect(lines.filter(({ receiver }) => receiver === 'flaky').map(({ answer }) => answer)).toEqual([500, 503, 200]);
  expect(existsSync(dataDir)).toBe(false);
});
