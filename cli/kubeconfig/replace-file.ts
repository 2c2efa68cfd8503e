import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fail } from '../../lib/files/problems';

const LOCK_TRIES = 40;
const LOCK_PAUSE_MS = 50;

/** Holds the lock file that kubectl takes too, so that neither loses what the other writes. */
export async function withLock<T>(file: string, action: () => T): Promise<T> {
  const lock = `${file}.lock`;
  fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  for (let tries = 1; !create(lock); tries++) {
    if (tries === LOCK_TRIES) {
      fail({ file, path: [] }, `Another program holds ${lock}.`, 'If none is running, delete that file.');
    }
    await sleep(LOCK_PAUSE_MS);
  }
  try {
    return action();
  } finally {
    fs.rmSync(lock, { force: true });
  }
}

function create(file: string): boolean {
  try {
    fs.writeFileSync(file, '', { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** Readers see the old text or the new. Mode, owner and symbolic links stay; a new file is its owner's alone. */
export function replaceFile(path: string, text: string): void {
  const file = followLinks(path);
  const old = fs.statSync(file, { throwIfNoEntry: false });
  // A rename would get past a file that its owner made read-only.
  if (old) fs.accessSync(file, fs.constants.W_OK);
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(draft, text, { flag: 'wx', mode: 0o600, flush: true });
    if (old) {
      const { uid, gid } = fs.statSync(draft);
      if (uid !== old.uid || gid !== old.gid) fs.chownSync(draft, old.uid, old.gid);
      fs.chmodSync(draft, old.mode & 0o7777);
    }
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Like realpath, but also for a link whose file does not exist yet. */
function followLinks(path: string): string {
  if (fs.statSync(path, { throwIfNoEntry: false })) return fs.realpathSync(path);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return path;
  return followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}
