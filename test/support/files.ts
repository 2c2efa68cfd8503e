import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';

export const ROOT = join(__dirname, '../..');

export const EXAMPLE_CONFIGS = [
  'eks.yaml',
  ...readdirSync(join(ROOT, 'examples')).map((name) => `examples/${name}/eks.yaml`),
].filter((file) => existsSync(join(ROOT, file)));

const folders = [];
const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** Runs after the test file, while its scratch folders still exist. */
export function beforeDeleting(cleanUp) {
  cleanUps.push(cleanUp);
}

/** Writes text or bytes as they are, and anything else as YAML. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const raw = typeof content === 'string' || Buffer.isBuffer(content);
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      raw ? content : stringify(content, { version: '1.1', aliasDuplicateObjects: false }),
      {
        mode: 0o755,
      },
    );
  }
  return folder;
}

/** A folder that is deleted after the test file. */
export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'eks-kit-test-')));
  folders.push(folder);
  return writeFiles(folder, files);
}

/** A chart's files, under `folder`. */
export function chartFiles(folder, templates, extra = {}) {
  const files = {
    'Chart.yaml': `apiVersion: v2\nname: ${folder}\nversion: 1.0.0\n`,
    'templates/all.yaml': templates,
    ...extra,
  };
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));
}
