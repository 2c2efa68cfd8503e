import * as fs from 'node:fs';
import { displayPath } from '../../lib/files/text';

/** No reader sees half a file, even after a crash. The file keeps its permissions, and a link stays a link. */
export function writeAtomically(path: string, content: string | Buffer): void {
  const file = fs.existsSync(path) ? fs.realpathSync(path) : path;
  const draft = `${file}.${process.pid}.tmp`;
  try {
    const mode = fs.statSync(file, { throwIfNoEntry: false })?.mode;
    fs.writeFileSync(draft, content, { mode, flush: true });
    if (mode !== undefined) fs.chmodSync(draft, mode);
    fs.renameSync(draft, file);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    const cause = `${displayPath(path)} cannot be written (${(error as NodeJS.ErrnoException).code}).`;
    throw new Error(`${cause}\n  Fix: Check the permissions of its folder, and the free space.`, { cause: error });
  }
}
