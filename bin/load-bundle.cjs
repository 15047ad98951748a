'use strict';

const fs = require('node:fs');
const path = require('node:path');
const {Script} = require('node:vm');
const {bundleFolder, writeAtomically} = require('./files.cjs');

const folder = bundleFolder();
const buildFile = path.join(folder, 'build.json');

/** Runs one bundle and resolves to its exports. The package has no install script: the first run makes the bundles. */
async function loadBundle(name) {
  if (!fs.existsSync(buildFile)) await require('./write-bundles.cjs').writeBundles(folder);

  const build = JSON.parse(fs.readFileSync(buildFile, 'utf8'));
  const bundle = {build, folder, launcher: path.join(__dirname, 'caco.cjs'), load: loadBundle, exports: undefined};
  await compile(path.join(folder, `${name}.js`))(require, bundle);
  return bundle.exports;
}

/** Compiles with V8's code cache, which is saved at exit so that it holds the functions that a real run needed. */
function compile(file) {
  const descriptor = fs.openSync(file, 'r');
  // V8 checks only the length of the source, so the cache's name ties it to this very file.
  const cacheFile = `${file}.${fs.fstatSync(descriptor).mtimeMs}.${process.version}.cache`;
  const source = fs.readFileSync(descriptor, 'latin1');
  fs.closeSync(descriptor);

  const cachedData = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
  const script = new Script(source, {filename: file, cachedData});
  if (!cachedData || script.cachedDataRejected) process.once('exit', () => saveCache(cacheFile, script));
  return script.runInThisContext();
}

function saveCache(cacheFile, script) {
  try {
    writeAtomically(cacheFile, script.createCachedData());
  } catch {
    // The cache only saves time. A sandboxed agent cannot write it, and its command has already succeeded.
  }
}

module.exports = {loadBundle};
