// Bundles the workspaces into the root's dist/. Third-party packages stay outside, as the root's dependencies.

import { existsSync } from 'node:fs';
import { chmod, cp } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

await build({
  entryPoints: {
    hookline: fromRoot('packages/cli/src/main.ts'),
    'history-engine': fromRoot('packages/history/src/clickhouse/embedded/history-engine.ts'),
  },
  outdir: fromRoot('dist'),
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
  plugins: [
    {
      name: 'third-party-outside',
      setup: ({ onResolve }) =>
        onResolve({ filter: /^[^./]/ }, ({ path, kind }) =>
          kind === 'entry-point' || path.startsWith('@hookline/') ? undefined : { path, external: true },
        ),
    },
  ],
});
await chmod(fromRoot('dist/hookline.js'), 0o755);

const dashboard = fromRoot('services/dashboard/dist');
if (existsSync(dashboard)) await cp(dashboard, fromRoot('dist/dashboard'), { recursive: true });
