import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { buildSync } from 'esbuild';

// From nothing, so that the package never holds what a deleted source once gave.
rmSync('dist', { recursive: true, force: true });
buildSync({
  entryPoints: ['cli', 'lib', 'sandbox', 'stacks'].map((folder) => `${folder}/**/*.ts`),
  outdir: 'dist',
  format: 'cjs',
  platform: 'node',
  target: 'node20.19',
});
execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), '--project', 'tsconfig.build.json'], {
  stdio: 'inherit',
});
