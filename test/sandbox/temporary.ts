import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';

/** Gives each test of the file an empty folder, and takes back its changes to the environment. */
export function useTemporaryFolder(): (...parts: string[]) => string {
  const environment = { ...process.env };
  let folder = '';
  beforeEach(() => {
    folder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'eks-kit-')));
  });
  afterEach(() => {
    process.env = { ...environment };
    fs.rmSync(folder, { recursive: true });
  });
  return (...parts) => path.join(folder, ...parts);
}
