import * as path from 'node:path';
import { type Layout, writePrivate } from './layout';
import { nodeCommand } from './processes';
import { quote } from './shell';

/** Puts the state guard in front of terraform and tofu. `exec` leaves signals and the terminal to the real program. */
export function writeShims(layout: Layout): void {
  for (const program of ['terraform', 'tofu']) {
    const guard = [...nodeCommand(require.resolve('./shim-main')), layout.root, program].map(quote).join(' ');
    const script = `#!/bin/sh\nprogram=$(${guard} "$@" </dev/null) || exit 1\nexec "$program" "$@"\n`;
    writePrivate(path.join(layout.bin, program), script, 0o700);
  }
}
