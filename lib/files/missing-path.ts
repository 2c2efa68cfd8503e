import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { closest } from './suggest';

/** The fix for a path that does not exist. Many such paths do work on the machine where they were written. */
export function fixForMissing(path: string, otherwise: string): string {
  let missing = path;
  while (!existsSync(dirname(missing)) && dirname(missing) !== missing) missing = dirname(missing);
  const name = basename(missing);
  if (name === '~') return 'Only a shell expands ~. Give a relative path.';
  if (name.includes('\\')) return 'Separate folders with /, which works on every system.';
  const siblings = namesIn(dirname(missing));
  if (siblings.some((other) => other.normalize() === name.normalize() && other !== name)) {
    return `The accents in "${name}" are stored in another Unicode form. Copy the name from the folder's listing.`;
  }
  const match = closest(name, siblings);
  return match === undefined || match === name ? otherwise : `Did you mean "${match}"?`;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
