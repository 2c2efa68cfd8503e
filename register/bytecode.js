// Keeps V8's bytecode between runs, since parsing CDKTF and the provider bindings is a quarter of a synth.
const Module = /** @type {any} */ (require('node:module'));
const { dirname, isAbsolute } = require('node:path');
const { Script } = require('node:vm');
const { FOLDER, cacheEntry } = require('./cache');

if (Module.enableCompileCache) Module.enableCompileCache(FOLDER);
else cacheBytecode();

/** What Node 22 has built in. */
function cacheBytecode() {
  /** @type {(() => void)[]} */
  const saves = [];
  // At exit, the bytecode also holds every function that has run.
  process.once('exit', () => saves.forEach((save) => save()));

  /** @type {(source: string, filename: string) => Function | undefined} */
  const compile = (source, filename) => {
    // A script that is made from bytecode cannot import.
    if (/\bimport\s*\(/.test(source)) return undefined;
    const entry = cacheEntry(`bytecode ${filename}`, process.version, source);
    const cachedData = entry.read();
    try {
      const script = new Script(Module.wrap(source), { filename, cachedData });
      if (!cachedData || script.cachedDataRejected) saves.push(() => entry.write(script.createCachedData()));
      return script.runInThisContext();
    } catch {
      // An ES module, a #! line or a mistake, which Node knows what to do with.
      return undefined;
    }
  };

  const compileAsNode = Module.prototype._compile;
  /** @type {(this: NodeJS.Module, source: string, filename: string, format?: string) => unknown} */
  Module.prototype._compile = function (source, filename, format) {
    // `node --eval` comes here too, with no file.
    const run = format === 'module' || !isAbsolute(filename) ? undefined : compile(source, filename);
    if (!run) return compileAsNode.call(this, source, filename, format);
    return run.call(this.exports, this.exports, Module.createRequire(filename), this, filename, dirname(filename));
  };
}
