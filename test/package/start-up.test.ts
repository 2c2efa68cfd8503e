import { probedNode } from '../bench/measure';
import { scratch } from '../support/files';

const packagesLoadedBy = (...args) => [
  ...new Set(
    probedNode(['-r', './register', ...args], { CDKTF_OUTDIR: scratch() }).modules.flatMap(
      (file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? [],
    ),
  ),
];

test('--help loads no package but its parser', () => {
  expect(packagesLoadedBy('cli/main.ts', '--help').filter((name) => name !== 'esbuild')).toEqual(['commander']);
});

test.each([['cli/main.ts', 'validate'], ['main.ts']].map((args) => [args]))(
  '%j loads no AWS SDK and no zip library',
  (args) => {
    const loaded = packagesLoadedBy(...args);
    expect(loaded).toContain('cdktf');
    expect(loaded.filter((name) => /^(@aws-sdk\/|@smithy\/|archiver$)/.test(name))).toEqual([]);
  },
);
