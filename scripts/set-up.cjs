'use strict';

// Makes a fresh clone ready to run: system programs, packages, and new bundles.

const {spawnSync} = require('node:child_process');
const {hash} = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const {bundleFolder, packageRoot} = require('../bin/files.cjs');
const {offerMissingPrograms} = require('../bin/system-programs.cjs');

function installPackages() {
  const wanted = hash('sha256', fs.readFileSync(path.join(packageRoot, 'package-lock.json')));
  const stamp = path.join(packageRoot, 'node_modules', '.installed-lock');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === wanted) return;

  console.error('Installing packages…');
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  const {status} = spawnSync('npm', args, {cwd: packageRoot, stdio: ['ignore', 2, 2]});
  if (status !== 0) process.exit(1);
  fs.writeFileSync(stamp, wanted);
}

async function main() {
  if (!(await offerMissingPrograms())) process.exit(1);
  installPackages();
  await require('../bin/write-bundles.cjs').writeBundles(bundleFolder());
}

main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
