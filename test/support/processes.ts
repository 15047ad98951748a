import {spawnSync} from 'node:child_process';

/** The first letter of a process's state, such as `T` for frozen. A zombie or a process that is gone has none. */
export function processState(pid) {
  const {stdout} = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], {encoding: 'utf8'});
  const state = stdout.trim()[0];
  return state === 'Z' ? undefined : state;
}

export function isAlive(pid) {
  return processState(pid) !== undefined;
}

export function isFrozen(pid) {
  return processState(pid) === 'T';
}
