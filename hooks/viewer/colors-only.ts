import {stripVTControlCharacters} from 'node:util';
import {surroundings} from '../stores/surroundings.ts';

/** A progress bar leaves its last state, and of all other sequences only colours are kept. */
export function colorsOnly(log: string): string {
  return log
    .replace(/\x1b[\]P][^\x07\x1b\n]*(\x07|\x1b\\)/g, '')
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .split(/(\x1b\[[\d;:]*m)/)
    .map((part, index) =>
      index % 2 === 0 || surroundings.environment.NO_COLOR ? stripVTControlCharacters(part) : part,
    )
    .join('');
}
