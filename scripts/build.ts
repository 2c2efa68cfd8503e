import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';

const FOR_NODE: BuildOptions = { format: 'cjs', platform: 'node', target: 'node20.19' };
const COMMAND = resolve('cli/main.ts');

/** Joins the commands' definitions into one file, so that --help is quick. A class must exist once, for instanceof. */
const definitionsOnly: Plugin = {
  name: 'definitions-only',
  setup: ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ kind, importer, path }) => {
      const isDefinition = importer === COMMAND && /^\.\/[\w-]+$/.test(path) && !path.endsWith('-error');
      return kind === 'entry-point' || isDefinition ? undefined : { external: true };
    }),
};

async function buildPackage(): Promise<void> {
  // From nothing, so that the package never holds what a deleted source once gave.
  rmSync('dist', { recursive: true, force: true });
  const entryPoints = ['cli', 'lib', 'sandbox', 'stacks'].map((folder) => `${folder}/**/*.ts`);
  await build({ ...FOR_NODE, entryPoints, outdir: 'dist' });
  await build({ ...FOR_NODE, entryPoints: [COMMAND], outdir: 'dist/cli', bundle: true, plugins: [definitionsOnly] });
  const tsc = require.resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', 'tsconfig.build.json'], { stdio: 'inherit' });
}

// esbuild and tsc have printed the details.
buildPackage().catch((error: Error) => {
  console.error(error.message.split('\n')[0]);
  process.exitCode = 1;
});
