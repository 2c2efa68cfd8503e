// CDKTF loads its zip library, 200 files, at every start, and calls it only for an asset that is an archive.
const Module = /** @type {any} */ (require('node:module'));

const load = Module._load;
/** @type {(request: string, parent?: NodeJS.Module, ...rest: unknown[]) => unknown} */
Module._load = (request, parent, ...rest) => {
  const now = () => load.call(Module, request, parent, ...rest);
  const unneeded = request === 'archiver' && /[\\/]cdktf[\\/]lib[\\/]private[\\/]fs\.js$/.test(parent?.filename ?? '');
  return unneeded ? (/** @type {unknown[]} */ ...args) => now()(...args) : now();
};
