import type {ParameterExpansionPart, Word} from 'unbash';
import {isGlob, mayMatch} from '../glob.ts';
import {BREAK, derivedFrom, isKnown, SOME_NUMBER, UNKNOWN} from './marks.ts';
import type {Shell} from './shell.ts';

const LONGEST_TRIMMED = 256;

/** The positional parameters, which are kept as one array. */
export const ARGUMENTS = '@';

/** The value of `$name` or `${name[index]}`, if it is known to have one. */
export function parameter(name: string, shell: Shell, index = '0'): string | undefined {
  const isPosition = /^[1-9]\d*$/.test(name);
  const whole = shell.variables.get(isPosition || name === '*' ? ARGUMENTS : name);
  if (whole === undefined || name === '@' || index === '@') return whole;
  if (name === '*' || index === '*') return whole.replaceAll(BREAK, ' ');

  const elements = shell.spendOn(whole).split(BREAK);
  const position = isPosition ? Number(name) - 1 : Number(index);
  // One unknown element may stand for any number of them.
  return elements[position] ?? (isKnown(whole) && position >= 0 ? '' : derivedFrom(whole));
}

/** The value of `${…}`. */
export function expandParameter(part: ParameterExpansionPart, shell: Shell, textOf: (word: Word) => string): string {
  const {parameter: name, prefix, operation} = part;
  const own = parameter(name, shell, part.index && textOf(part.index));
  const value = prefix === '!' ? (own && /^\w+$/.test(own) && parameter(own, shell)) || UNKNOWN : own;
  if (prefix === '#') return SOME_NUMBER;
  if (!operation) return value ?? UNKNOWN;

  const operands = Object.values(operation).filter((each: unknown): each is Word => typeof each === 'object');
  const [first = '', second] = operands.map(textOf);
  if (operation.type === 'Default') return withDefault(name, value, operation.operator, first, shell);
  if (value === undefined || !isKnown(value + first) || isGlob(value)) return derivedFrom(value, first, second);

  const {type, operator} = operation;
  if (type === 'Remove' && value.length + first.length <= LONGEST_TRIMMED && !/[[(]/.test(first)) {
    shell.spend(value.length);
    return trimmed(value, operator, first);
  }
  if (operator === ',,' || operator === '^^') return operator === ',,' ? value.toLowerCase() : value.toUpperCase();
  if ((operator === '/' || operator === '//') && first && !isGlob(first)) {
    const replacement = () => shell.spendOn(second ?? '');
    return operator === '/' ? value.replace(first, replacement) : value.replaceAll(first, replacement);
  }
  if (type === 'Slice' && name === '@' && /^[1-9]\d*$/.test(first) && second === undefined) {
    return value
      .split(BREAK)
      .slice(Number(first) - 1)
      .join(BREAK);
  }
  return UNKNOWN;
}

function withDefault(name: string, value: string | undefined, operator: string, operand: string, shell: Shell): string {
  const isSet = operator.startsWith(':') ? Boolean(value) : value !== undefined;
  if (operator.endsWith('?')) return value || UNKNOWN;
  if (operator.endsWith('+')) return isSet || value === undefined ? operand : '';
  if (isSet) return value ?? '';
  if (operator.endsWith('=')) shell.variables.set(name, operand);
  return operand;
}

function trimmed(value: string, operator: string, pattern: string): string {
  const lengths = Array.from({length: value.length + 1}, (_, length) => length);
  if (operator.length > 1) lengths.reverse();
  if (operator.startsWith('#')) return value.slice(lengths.find((cut) => mayMatch(pattern, value.slice(0, cut))));
  const cut = lengths.find((length) => mayMatch(pattern, value.slice(value.length - length))) ?? 0;
  return value.slice(0, value.length - cut);
}
