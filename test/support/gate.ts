import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import which from 'which';
import {until} from './until.ts';

/** Holds a shell script at one point until the test opens it, or the fleet is removed. */
export function closedGate(fleet, name = 'gate') {
  const bar = fleet.write(join(fleet.folder, `${name}.closed`), '');
  const arrival = join(fleet.folder, `${name}.reached`);
  const open = () => rmSync(bar, {force: true});
  fleet.cleanUps.push(open);
  return {
    /** Shell text that waits at the gate. */
    wait: `: >${arrival}; while [ -e ${bar} ]; do sleep 0.05; done`,
    reached: () => until(`a script to reach the ${name}`, () => existsSync(arrival)),
    open,
  };
}

/** Holds each git command whose arguments contain this text, once it has done its work. */
export function holdGit(fleet, text) {
  const gate = closedGate(fleet, 'git-gate');
  const git = which.sync('git');
  fleet.installScript(
    'git',
    `case "$*" in *'${text}'*) ${git} "$@" || exit; ${gate.wait};; *) exec ${git} "$@";; esac`,
  );
  return gate;
}

/** Runs shell text for each `$line` that tmux answers, before Caco gets that line. */
export function overhearTmux(fleet, script) {
  const relay = `while IFS= read -r line; do ${script}; printf '%s\\n' "$line"; done`;
  fleet.installScript('tmux', `${which.sync('tmux')} "$@" | ${relay}`);
}
