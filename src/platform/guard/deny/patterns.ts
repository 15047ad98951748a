import {basename} from 'node:path';
import {matchesStars} from '../../runtimes/traits/tool-names.ts';
import {simpleCommands} from '../simple-commands.ts';
import {splitPair} from './options.ts';
import {isKnown} from './shell/marks.ts';

interface Pattern {
  program: string;
  flags: string[];
  operands: string[];
}

const patterns = new Map<string, Pattern>();

/** Whether a command fits a pattern of `guard.deny`. An option's value may lie before the first operand. */
export function fitsDenial(text: string, program: string, args: readonly string[]): boolean | 'perhaps' {
  const pattern = read(text);
  if (!fitsApartFromOperands(pattern, program, args)) return false;
  const [first, ...others] = pattern.operands;
  if (first === undefined) return true;

  for (const [index, word] of args.entries()) {
    if (isFlag(word)) continue;
    if (matchesStars(first, word)) return comeInOrder(others, args.slice(index + 1));
    const before = args[index - 1] ?? '';
    const mayBeValue = isFlag(before) && !before.includes('=');
    if (!mayBeValue) return !isKnown(word) && 'perhaps';
  }
  return false;
}

/** The same for `guard.agents.allow`, where a loose fit would let too much through: no operand may be skipped. */
export function fitsAllowance(text: string, program: string, args: readonly string[]): boolean {
  const pattern = read(text);
  if (!fitsApartFromOperands(pattern, program, args)) return false;
  const operands = args.filter((word) => !isFlag(word));
  return pattern.operands.every((wanted, index) => matchesStars(wanted, operands[index] ?? ''));
}

function fitsApartFromOperands(pattern: Pattern, program: string, args: readonly string[]): boolean {
  return matchesStars(pattern.program, program) && pattern.flags.every((flag) => hasFlag(args, flag));
}

/** `-rf` is also `-f -r`, and `--context=prod` is also `--context prod`. */
function hasFlag(args: readonly string[], flag: string): boolean {
  const isSpeltOut = args.some(
    (word, index) =>
      isFlag(word) && [word, splitPair(word)[0], `${word}=${args[index + 1]}`].some((form) => matchesStars(flag, form)),
  );
  if (isSpeltOut || !/^-\w{1,4}$/.test(flag)) return isSpeltOut;
  const letters = args.filter((word) => /^-\w{1,6}$/.test(word)).join('');
  return [...flag].every((letter) => letters.includes(letter));
}

function comeInOrder(wanted: readonly string[], args: readonly string[]): boolean {
  let found = 0;
  for (const word of args) {
    const next = wanted[found];
    if (next !== undefined && matchesStars(next, isFlag(word) ? (splitPair(word)[1] ?? '') : word)) found += 1;
  }
  return found === wanted.length;
}

function read(text: string): Pattern {
  const known = patterns.get(text);
  if (known) return known;
  const [program = '', ...words] = simpleCommands(text).commands[0] ?? text.split(/\s+/);
  const operands = words.filter((word) => !isFlag(word));
  // Any pattern lets more words follow, so a last `*` also stands for none.
  if (operands.at(-1) === '*') operands.pop();
  const pattern = {program: basename(program).toLowerCase(), flags: words.filter(isFlag), operands};
  patterns.set(text, pattern);
  return pattern;
}

function isFlag(word: string): boolean {
  return word.startsWith('-');
}
