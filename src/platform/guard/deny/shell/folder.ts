import {isGlob} from '../glob.ts';
import {isKnown} from './marks.ts';
import {WORKING_FOLDER, type Shell} from './shell.ts';

const LEFT_BEHIND = ' folder before a cd that may fail';
/** Set once `set -e` has made any failure the end of the text. */
export const STOPS_ON_ERROR = ' errexit';
/** Among a shell's files, the content of a folder that the text has made. */
export const FOLDER = '';

export function changeFolder(shell: Shell, written: string): void {
  const {variables, files, disk} = shell;
  const [from, to] = [shell.path('.'), shell.path(written)];
  const mayFail = isKnown(to) && !isGlob(to) && !files.has(to) && !disk.has(to);
  if (mayFail) variables.set(LEFT_BEHIND, ...variables.all(LEFT_BEHIND), from);
  variables.set('OLDPWD', from);
  variables.set('PWD', to);
  variables.set(WORKING_FOLDER, to);
}

/** At the end of a statement. After `cd missing;` the next one runs where the shell was before. */
export function settleFolder({variables}: Shell, isFailureHandled: boolean): void {
  const left = variables.all(LEFT_BEHIND).filter(Boolean);
  if (left.length === 0) return;
  variables.set(LEFT_BEHIND, undefined);
  if (isFailureHandled || variables.all(STOPS_ON_ERROR).every(Boolean)) return;
  for (const name of ['PWD', WORKING_FOLDER]) variables.set(name, ...variables.all(name), ...left);
}
