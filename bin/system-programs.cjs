'use strict';

const {spawnSync} = require('node:child_process');
const readline = require('node:readline/promises');

/** The programs that Caco cannot do without, and the oldest release of each that it works with. */
const REQUIRED = [
  {name: 'git', versionFlag: '--version', oldest: '2.39'},
  {name: 'tmux', versionFlag: '-V', oldest: '3.2'},
];

const INSTALLERS = [
  {manager: 'brew', args: ['install'], needsRoot: false},
  {manager: 'apt-get', args: ['install', '-y'], needsRoot: true},
  {manager: 'dnf', args: ['install', '-y'], needsRoot: true},
  {manager: 'pacman', args: ['-S', '--noconfirm'], needsRoot: true},
  {manager: 'zypper', args: ['install', '-y'], needsRoot: true},
  {manager: 'apk', args: ['add'], needsRoot: true},
];

function onPath(name) {
  return spawnSync('/bin/sh', ['-c', 'command -v "$0"', name]).status === 0;
}

function inspectPrograms() {
  return REQUIRED.map(({name, versionFlag, oldest}) => {
    const {stdout} = spawnSync(name, [versionFlag], {encoding: 'utf8', timeout: 10_000});
    if (!stdout) return {name, version: undefined, problem: `${name} is not installed`};

    // A development build, such as "tmux master", has no number.
    const version = /\d+\.\d+\S*/.exec(stdout)?.[0] ?? stdout.trim();
    const tooOld = version.localeCompare(oldest, 'en', {numeric: true}) < 0;
    return {name, version, problem: tooOld ? `${name} ${version} is older than ${oldest}` : undefined};
  });
}

function installCommand(names) {
  const installer = INSTALLERS.find(({manager}) => onPath(manager));
  if (!installer) return undefined;
  const sudo = installer.needsRoot && process.getuid() !== 0 ? ['sudo'] : [];
  return [...sudo, installer.manager, ...installer.args, ...names];
}

/** Names each missing program and, in a terminal, offers to install it. Resolves to whether all are now there. */
async function offerMissingPrograms() {
  const missing = inspectPrograms().filter(({problem}) => problem);
  if (missing.length === 0) return true;

  console.error(`Caco cannot run yet: ${missing.map(({problem}) => problem).join(', and ')}.`);
  const command = installCommand(missing.map(({name}) => name));
  if (!command || !process.stdin.isTTY) {
    console.error(command ? `Install with: ${command.join(' ')}` : 'Install with your package manager.');
    return false;
  }

  const prompt = readline.createInterface({input: process.stdin, output: process.stderr});
  const answer = await prompt.question(`Run \`${command.join(' ')}\` now? [y/N] `);
  prompt.close();
  if (!/^y(es)?$/i.test(answer.trim())) return false;

  spawnSync(command[0], command.slice(1), {stdio: 'inherit'});
  const problems = inspectPrograms().flatMap(({problem}) => problem ?? []);
  if (problems.length > 0) console.error(`That did not help: ${problems.join(', and ')}.`);
  return problems.length === 0;
}

module.exports = {inspectPrograms, installCommand, offerMissingPrograms};
