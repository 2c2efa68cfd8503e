import * as fs from 'node:fs';
import * as path from 'node:path';
import { readJson } from './layout';

const STATELESS_COMMANDS = ['version', 'fmt'];
const STATE_OPTION = /^--?(?:state|state-out|backup)(?:=(.*))?$/;

interface Synthesized {
  readonly terraform?: { readonly backend?: Record<string, { readonly path?: string }> };
}

/**
 * Throws unless a Terraform command keeps to the sandbox's own state. Against the emulated account, a real state
 * would lose every resource at the first refresh.
 */
export function guardState(root: string, cwd: string, args: readonly string[]): void {
  const command = args.find((arg) => !arg.startsWith('-'));
  if (command === undefined || STATELESS_COMMANDS.includes(command)) return;

  const folder = realPath(path.resolve(cwd, args.find((arg) => arg.startsWith('-chdir='))?.slice(7) ?? '.'));
  const requireInside = (place: string, what: string, fix: string): void => {
    if (`${realPath(path.resolve(folder, place))}${path.sep}`.startsWith(`${realPath(root)}${path.sep}`)) return;
    throw new Error(`${what} ${place} is outside the sandbox, so its state may be real. ${fix}`);
  };
  const stacks = path.join(root, 'cdktf.out', 'stacks');
  requireInside(folder, 'The folder', `Run cdktf without --output, or Terraform in a folder of ${stacks}.`);

  args.forEach((arg, index) => {
    const option = STATE_OPTION.exec(arg);
    if (option) requireInside(option[1] ?? args[index + 1] ?? '.', 'The file', `Name a file in ${root}.`);
  });

  const backends = readJson<Synthesized>(path.join(folder, 'cdk.tf.json'))?.terraform?.backend ?? {};
  for (const [type, backend] of Object.entries(backends)) {
    if (type === 'local') requireInside(backend.path ?? '.', 'The file', 'Give the local backend a relative path.');
    else if (type !== 's3') throw new Error(`The sandbox has no "${type}" backend, so this state would be real.`);
  }
}

/** Resolves symbolic links in as much of the path as exists. */
function realPath(place: string): string {
  return fs.existsSync(place) ? fs.realpathSync(place) : path.join(realPath(path.dirname(place)), path.basename(place));
}
