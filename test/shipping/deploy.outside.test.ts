import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { run, scratchFolder } from './shell.ts';

const folder = scratchFolder();

test('the alert rules are quiet when all is well, and each fires on its fault', async () => {
  expect(await run('promtool', ['check', 'config', 'deploy/prometheus/prometheus.yml'])).toContain('9 rules found');
  expect(await run('promtool', ['test', 'rules', 'test/shipping/alerts.promtool.yml'])).toContain('SUCCESS');
});

test('the compose file has no secret of its own, takes generated ones, and publishes only on loopback', async () => {
  const compose = (envFile) =>
    run('docker-compose', ['--env-file', envFile, '--profile', 'monitoring', 'config', '--format', 'json']);
  const makeEnv = () => run('node', [resolve('deploy/make-env.mjs')], { cwd: folder });
  await expect(compose('/dev/null')).rejects.toThrow('run node deploy/make-env.mjs');

  await makeEnv();
  const secrets = readFileSync(join(folder, '.env'), 'utf8');
  await makeEnv();
  expect(readFileSync(join(folder, '.env'), 'utf8')).toBe(secrets);

  const { services } = JSON.parse(await compose(join(folder, '.env')));
  expect(secrets).toContain(services.dispatcher.environment.HOOKLINE_MASTER_KEY);
  const ports = Object.values(services).flatMap((service) => service.ports ?? []);
  expect(ports.map((port) => port.host_ip)).toEqual(Array(6).fill('127.0.0.1'));
});
