import {ACTIVE} from './marks.ts';
import type {Shell} from './shell.ts';

/** Brace expansion, of a word whose unquoted braces and commas are marked. */
export function expandBraces(word: string, shell: Shell): string[] {
  const done = new Set<string>();
  const waiting = [word];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    const close = shell.spendOn(next).indexOf(ACTIVE['}']);
    const open = close < 0 ? -1 : next.lastIndexOf(ACTIVE['{'], close);
    shell.spend(1);
    if (close < 0) done.add(next.replaceAll(ACTIVE['{'], '{').replaceAll(ACTIVE[','], ','));
    else if (open < 0) waiting.push(next.replace(ACTIVE['}'], '}'));
    else {
      const [before, after] = [next.slice(0, open), next.slice(close + 1)];
      for (const choice of choicesIn(next.slice(open + 1, close)).reverse()) waiting.push(before + choice + after);
    }
  }
  return [...done];
}

function choicesIn(inner: string): string[] {
  if (inner.includes(ACTIVE[','])) return inner.split(ACTIVE[',']);
  // No rule tells the numbers in between from those at the ends.
  const numbers = /^(-?\d+)\.\.(-?\d+)(?:\.\.-?\d+)?$/.exec(inner);
  if (numbers) return numbers.slice(1);
  if (!/^[a-z]\.\.[a-z](\.\.-?\d+)?$/i.test(inner)) return [`{${inner}}`];
  const [first, last] = [inner.charCodeAt(0), inner.charCodeAt(3)];
  const letterAt = (index: number) => String.fromCharCode(first + index * Math.sign(last - first));
  return Array.from({length: Math.abs(last - first) + 1}, (_, index) => letterAt(index));
}
