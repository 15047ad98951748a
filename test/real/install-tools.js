import {spawnSync} from 'node:child_process';
import {existsSync, mkdirSync, renameSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import which from 'which';

const PACKAGES = {
  claude: {name: '@anthropic-ai/claude-code', version: '2.1.358'},
  codex: {name: '@openai/codex', version: '0.177.3'},
  pi: {name: '@earendil-works/pi-coding-agent', version: '1.10.0'},
  gemini: {name: '@google/gemini-cli', version: '0.72.0'},
};

/** Installs what the cache lacks, and returns a folder for PATH that holds the CLIs and what Caco needs. */
export function installTools(cache) {
  const bin = join(cache, 'bin');
  mkdirSync(bin, {recursive: true});

  for (const name of ['tmux', 'git']) {
    const found = which.sync(name, {nothrow: true});
    if (!found) throw new Error(`These tests need ${name}. Install it and try again.`);
    link(join(bin, name), found);
  }
  link(join(bin, 'node'), process.execPath);

  const piNode = nodeForPi(cache);
  const claudeBinary = `@anthropic-ai/claude-code-linux-${process.arch}${usesGlibc() ? '' : '-musl'}/claude`;
  link(join(bin, 'claude'), join(installPackage(cache, 'claude'), claudeBinary));
  link(join(bin, 'codex'), join(installPackage(cache, 'codex'), '.bin/codex'));
  writeLauncher(join(bin, 'pi'), [piNode, join(installPackage(cache, 'pi'), '.bin/pi')]);
  link(join(bin, 'gemini'), join(installPackage(cache, 'gemini'), '.bin/gemini'));
  return bin;
}

function usesGlibc() {
  return process.report.getReport().header.glibcVersionRuntime !== undefined;
}

function installPackage(cache, cli) {
  const {name, version} = PACKAGES[cli];
  const folder = join(cache, `${cli}-${version}`);
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  installOnce(folder, ['npm', 'install', '--prefix', folder, ...flags, `${name}@${version}`]);
  return join(folder, 'node_modules');
}

function nodeForPi(cache) {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return process.execPath;

  const folder = join(cache, 'node-24');
  if (!isInstalled(folder) && !which.sync('micromamba', {nothrow: true})) {
    throw new Error(
      `pi needs Node 22.19 or newer, and this is ${process.version}. ` +
        'Run these tests on a newer Node, or install micromamba, which will fetch one for pi alone.',
    );
  }
  const channel = ['--override-channels', '--channel=conda-forge'];
  installOnce(folder, ['micromamba', 'create', '--yes', '--quiet', '--prefix', folder, ...channel, 'nodejs=24']);
  return join(folder, 'bin/node');
}

/** The mark is written last, so that an interrupted install is repeated. */
function installOnce(folder, [program, ...args]) {
  if (isInstalled(folder)) return;
  console.error(`Installing ${args.at(-1)} in ${folder}`);
  const {status, error} = spawnSync(program, args, {stdio: 'inherit'});
  if (status !== 0) throw new Error(`${program} could not install ${args.at(-1)}. ${error?.message ?? ''}`);
  writeFileSync(join(folder, '.installed'), '');
}

function isInstalled(folder) {
  return existsSync(join(folder, '.installed'));
}

function link(path, target) {
  replace(path, (draft) => symlinkSync(target, draft));
}

function writeLauncher(path, argv) {
  const words = argv.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`);
  replace(path, (draft) => writeFileSync(draft, `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`, {mode: 0o755}));
}

/** Another run may be using the file, so it is never missing or half written. */
function replace(path, write) {
  const draft = `${path}.${process.pid}`;
  write(draft);
  renameSync(draft, path);
}
