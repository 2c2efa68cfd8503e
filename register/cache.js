const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');

/** Inside the package, so that a reinstall clears it. */
const FOLDER = path.join(__dirname, '..', 'node_modules', '.cache', 'register');
const SEAL_BYTES = 32;

/** @param {(string | Buffer)[]} parts */
function digest(...parts) {
  return parts.reduce((hash, part) => hash.update(part).update('\0'), createHash('sha256')).digest();
}

/**
 * The place for what is derived from one file. It is sealed with a hash of its inputs and its content, so neither a
 * stale nor a damaged result is ever returned, whatever the file's times say.
 * @param {string} name
 * @param {string[]} inputs
 */
function cacheEntry(name, ...inputs) {
  const file = `${FOLDER}${path.sep}${digest(name).toString('hex', 0, 16)}`;
  return {
    read() {
      try {
        const stored = fs.readFileSync(file);
        const content = stored.subarray(SEAL_BYTES);
        return digest(...inputs, content).equals(stored.subarray(0, SEAL_BYTES)) ? content : undefined;
      } catch {
        return undefined;
      }
    },
    /** @param {Buffer} content */
    write(content) {
      try {
        fs.mkdirSync(FOLDER, { recursive: true });
        fs.writeFileSync(file, Buffer.concat([digest(...inputs, content), content]));
      } catch {
        // A read-only install is only slower.
      }
    },
  };
}

module.exports = { FOLDER, cacheEntry };
