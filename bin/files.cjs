'use strict';

const fs = require('node:fs');
const path = require('node:path');

const packageRoot = path.dirname(__dirname);

/** The package's own `dist`, or a folder in the user's cache where a read-only package has none. */
function bundleFolder() {
  const own = path.join(packageRoot, 'dist');
  // Inside an agent's sandbox every folder is read-only, and the bundles that are there must do.
  if (fs.existsSync(path.join(own, 'build.json'))) return own;
  if (canWrite(fs.existsSync(own) ? own : packageRoot)) return own;

  // An upgrade replaces package.json, so each installation gets a folder of its own.
  const {ino, ctimeMs} = fs.statSync(path.join(packageRoot, 'package.json'));
  const cache = process.env.XDG_CACHE_HOME || path.join(require('node:os').homedir(), '.cache');
  return path.join(cache, 'caco', `${ino}-${Math.round(ctimeMs)}`);
}

function canWrite(folder) {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Several first runs may race, and none may read half a file. */
function writeAtomically(file, contents) {
  const draft = `${file}.${process.pid}.draft`;
  fs.writeFileSync(draft, contents);
  fs.renameSync(draft, file);
}

module.exports = {packageRoot, bundleFolder, writeAtomically};
