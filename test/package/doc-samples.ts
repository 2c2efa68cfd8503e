import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/files';

/** The TypeScript blocks of a page, each with the heading that it stands under. */
export function samplesOf(page) {
  return readFileSync(join(ROOT, page), 'utf8')
    .split(/^#+ /m)
    .flatMap((section) =>
      [...section.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code]) => ({
        page,
        heading: section.split('\n')[0],
        code,
      })),
    );
}
