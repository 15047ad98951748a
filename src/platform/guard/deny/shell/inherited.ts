import {looksSecret} from '../../redact.ts';
import type {Place} from '../place.ts';
import {FLEET_PID, SOME_NUMBER, withoutMarks} from './marks.ts';

const NUMBERS = new Set('$ ! ? # RANDOM SRANDOM SECONDS EPOCHSECONDS BASHPID LINENO UID EUID'.split(' '));
const OWN = new Map([
  ['IFS', ' \t\n'],
  ['PPID', FLEET_PID],
  ['0', 'sh'],
]);

/** A variable's value before the text has assigned it. */
export function inheritedValue(name: string, {cwd, home, stateFolder, environment = {}}: Place): string | undefined {
  if (NUMBERS.has(name)) return SOME_NUMBER;
  if (OWN.has(name)) return OWN.get(name);
  if (name === 'PWD') return cwd;
  if (name === 'HOME') return home;
  if (name === 'CACOPHONY_DIR') return stateFolder;
  if (name === '_' || name === 'OLDPWD' || !Object.hasOwn(environment, name)) return undefined;

  const value = environment[name];
  // A refusal may quote text into which a variable has been filled.
  return value && (looksSecret(name) && !value.startsWith('/') ? 'hidden' : withoutMarks(value));
}
