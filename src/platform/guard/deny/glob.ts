import {matchesStars} from '../../runtimes/traits/tool-names.ts';

const GROUP = /[?*+@!]\([^()]*\)/g;
const BRACKET = /\[[!^]?(?:\[:\w+:\]|[^[\]]){1,64}\]/g;

export function isGlob(text: string): boolean {
  return /[*?]/.test(loosened(text));
}

/** Whether a pattern may match a name. It errs towards yes: a bracket fits any character, and a group anything. */
export function mayMatch(pattern: string, name: string): boolean {
  if (pattern === name) return true;
  const loose = loosened(pattern);
  if (!loose.includes('?')) return matchesStars(loose, name);

  let [at, from, star, retry] = [0, 0, -1, 0];
  while (from < name.length) {
    if (loose[at] === '*') [star, retry] = [at++, from];
    else if (loose[at] === '?' || loose[at] === name[from]) [at, from] = [at + 1, from + 1];
    else if (star < 0) return false;
    else [at, from] = [star + 1, ++retry];
  }
  return /^\**$/.test(loose.slice(at));
}

/** Such as `*`, `.*` or `[a-z]*`: it picks nothing out by name. */
export function matchesMost(pattern: string): boolean {
  const loose = loosened(pattern);
  return loose.includes('*') && /^[*?.]+$/.test(loose);
}

function loosened(pattern: string): string {
  return pattern.replace(GROUP, '*').replace(BRACKET, '?');
}
