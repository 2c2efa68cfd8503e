// Prefers a TypeScript source to anything that was once built from it.
const { existsSync } = require('node:fs');
const Module = /** @type {any} */ (require('node:module'));
const path = require('node:path');
const { name, exports: entryPoints } = require('../package.json');

/** @type {(request: string, importer: string) => string[]} */
function sourcesOf(request, importer) {
  if (request === name || request.startsWith(`${name}/`)) {
    // Only the kit's own checkout has these.
    const built = /** @type {any} */ (entryPoints)[`.${request.slice(name.length)}`]?.default;
    return built ? [path.join(__dirname, '..', built.replace(/^\.\/dist\/(.*)\.js$/, '$1.ts'))] : [];
  }
  if (!importer.endsWith('.ts') || !/^\.\.?(\/|$)/.test(request)) return [];
  const target = path.resolve(path.dirname(importer), request);
  const index = path.join(target, 'index.ts');
  return /(^|\/)\.{0,2}$/.test(request) ? [index] : [`${target.replace(/\.js$/, '')}.ts`, index];
}

const resolveAsNode = Module._resolveFilename;
/** @type {(request: string, parent?: NodeJS.Module, ...rest: unknown[]) => string} */
Module._resolveFilename = (request, parent, ...rest) =>
  resolveAsNode.call(Module, sourcesOf(request, parent?.filename ?? '').find(existsSync) ?? request, parent, ...rest);
