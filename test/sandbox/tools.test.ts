import * as fs from 'node:fs';
import { serverVersionFor } from '../../sandbox/tools/catalog';
import { ensureTools, toolDirectory, toolPrefix } from '../../sandbox/tools/install';
import { useTemporaryFolder } from './temporary';

const at = useTemporaryFolder();

/** Puts a micromamba on PATH that installs an empty helm and python, and then runs `ending`. */
function fakeManager(ending = ''): void {
  const script = `#!/bin/sh
PATH=/bin:/usr/bin
echo "$@" >> '${at('calls')}'
mkdir -p "$5/bin" && touch "$5/bin/helm" "$5/bin/python" && chmod +x "$5"/bin/*
${ending}`;
  fs.writeFileSync(at('micromamba'), script, { mode: 0o700 });
}

beforeEach(() => Object.assign(process.env, { PATH: at(), EKS_KIT_CACHE: at('cache') }));

it('installs once, from conda-forge only, and exposes only the program', async () => {
  fakeManager();
  await ensureTools(['helm']);
  expect(fs.readdirSync(await toolDirectory('helm'))).toEqual(['helm']);
  expect(fs.readFileSync(at('calls'), 'utf8')).toMatch(/^create .* --override-channels -c conda-forge \S+\n$/);
});

it('keeps nothing of a failed install, and tries again', async () => {
  fakeManager('echo no space left >&2; exit 1');
  await expect(ensureTools(['helm'])).rejects.toThrow(/Could not install kubernetes-helm[^]*no space left/);
  expect(fs.readdirSync(at('cache'))).toEqual([]);
  fakeManager();
  expect(fs.readdirSync(await toolDirectory('helm'))).toEqual(['helm']);
});

it('keeps one of two installs that run at once', async () => {
  fakeManager();
  await Promise.all([ensureTools(['helm']), ensureTools(['helm'])]);
  expect(fs.readdirSync(at('cache'))).toHaveLength(2);
  expect(fs.readdirSync(await toolDirectory('helm'))).toEqual(['helm']);
});

it('installs again when the files behind the link are gone', async () => {
  fakeManager();
  await ensureTools(['helm']);
  fs.rmSync(fs.realpathSync(toolPrefix('helm')), { recursive: true });
  expect(fs.readdirSync(await toolDirectory('helm'))).toEqual(['helm']);
});

it('says what to install when there is no package manager', async () => {
  await expect(ensureTools(['helm'])).rejects.toThrow(/none of micromamba, mamba, conda is on PATH/);
});

it.each([
  ['1.21', '1.21.2'],
  ['1.23', '1.22.4'],
  ['1.28', '1.29.4'],
  ['1.37', '1.34.3'],
])('serves %s with %s', (version, server) => {
  expect(serverVersionFor(version)).toBe(server);
});
