// Bundles the workspaces into the root's dist/. Third-party packages stay outside, as the root's dependencies.

import { existsSync } from 'node:fs';
import { cp, mkdir, rename, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const { outputFiles } = await build({
  entryPoints: {
    hookline: fromRoot('packages/cli/src/main.ts'),
    'history-engine': fromRoot('packages/history/src/clickhouse/embedded/history-engine.ts'),
  },
  outdir: fromRoot('dist'),
  write: false,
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

// A running program loads its chunks late. So each file appears whole, the entry points come last, and the chunks of
// earlier builds stay.
const isEntry = ({ path }) => !/-[A-Z0-9]{8}\.js$/.test(path);

await mkdir(fromRoot('dist'), { recursive: true });
for (const file of outputFiles.toSorted((one, other) => isEntry(one) - isEntry(other))) {
  await writeFile(`${file.path}.${process.pid}`, file.contents, { mode: isEntry(file) ? 0o755 : 0o644 });
  await rename(`${file.path}.${process.pid}`, file.path);
}

const dashboard = fromRoot('services/dashboard/dist');
if (existsSync(dashboard)) await cp(dashboard, fromRoot('dist/dashboard'), { recursive: true });
