import {spawnSync} from 'node:child_process';

const statusOf = (pid) => spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], {encoding: 'utf8'}).stdout.trim();

/** The first letter of a process's state, such as `T` for frozen. A zombie or a process that is gone has none. */
export function processState(pid) {
  const state = statusOf(pid)[0];
  return state === 'Z' ? undefined : state;
}

export function isAlive(pid) {
  return processState(pid) !== undefined;
}

export function isFrozen(pid) {
  return processState(pid) === 'T';
}

/** A zombie's sockets stay open until its other threads have ended, which `ps` marks with `l`. */
export function hasClosedItsFiles(pid) {
  return /^(Z[^l]*)?$/.test(statusOf(pid));
}
