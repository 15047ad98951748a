import {basename} from 'node:path';
import {matchesMost, mayMatch} from '../glob.ts';
import {landmarkAt, SCRATCH_FOLDERS} from '../protected-paths.ts';
import {Options} from '../options.ts';
import {isKnown} from '../shell/marks.ts';
import {EVERYTHING_BELOW, judgeDelete} from './deletes.ts';
import type {Call, Rules} from './rule.ts';
import {filledIn} from './wrappers.ts';

/** Stands for whatever was picked out by its name. */
const PICKED = '/picked-by-name';
const BY_NAME = /^-i?(name|path|wholename|regex)$/;
const RUNS = /^-(exec|ok)(dir)?$/;

export const finders: Rules = {'find gfind bfs': find, 'fd fdfind': fd};

function find(call: Call): string {
  const first = call.args.findIndex((word) => !/^(-[HLPEXdsx]|-O\d|--)$/.test(word));
  const args = first < 0 ? [] : call.args.slice(first);
  const end = args.findIndex((word) => /^(-.|[(!]$)/.test(word));
  const written = args.slice(0, end < 0 ? undefined : end);
  const starts = written.length > 0 ? written : ['.'];
  const found = (isNarrow: boolean) => starts.map((start) => foundIn(start, isNarrow, call));

  // One entry for each open parenthesis: whether the tests since its last `-o` pick by name, and all before it did.
  const groups = [{picks: false, othersPick: true, isNegated: false}];
  const isNarrow = () => groups.some(({picks}) => picks);
  let printed: string[] | undefined;
  for (let index = written.length; index < args.length; index += 1) {
    const [word = '', next = ''] = [args[index], args[index + 1]];
    const group = groups.at(-1) ?? {picks: false, othersPick: true, isNegated: false};
    const isNegated = /^(!|-not)$/.test(args[index - 1] ?? '');
    call.shell.spend(groups.length / 16);
    if (word === '(') groups.push({picks: false, othersPick: true, isNegated});
    else if (word === ')' && groups.length > 1) {
      groups.pop();
      const outer = groups.at(-1) ?? group;
      outer.picks ||= group.picks && group.othersPick && !group.isNegated;
    } else if (/^(-o|-or|,)$/.test(word))
      Object.assign(group, {picks: false, othersPick: group.othersPick && group.picks});
    else if (word === '-empty') group.picks ||= !isNegated;
    else if (BY_NAME.test(word)) {
      group.picks ||= !isNegated && picksByName(next);
      index += 1;
    } else if (word === '-delete') for (const path of found(isNarrow())) judgeDelete(path, call);
    else if (/^-print0?$/.test(word)) printed = [...new Set([...(printed ?? []), ...found(isNarrow())])];
    else if (RUNS.test(word)) {
      const start = index + 1;
      do index += 1;
      while (index < args.length && args[index] !== ';' && !(args[index] === '+' && args[index - 1] === '{}'));
      for (const path of found(isNarrow())) call.run(filledIn(args.slice(start, index), '{}', path, call), undefined);
    }
  }
  return `${(printed ?? found(groups.every(({picks, othersPick}) => picks && othersPick))).join('\n')}\n`;
}

function fd(call: Call): string {
  const at = call.args.findIndex((word) => /^(-[xX]|--exec(-batch)?)$/.test(word));
  const options = new Options(call.args.slice(0, at < 0 ? undefined : at), 'e t d E extension type max-depth exclude');
  const [pattern = '.', ...starts] = options.operands;
  const isNarrow = options.has('e extension') || picksByName(pattern);
  const found = (starts.length > 0 ? starts : ['.']).map((start) => foundIn(start, isNarrow, call));
  const words = at < 0 ? [] : call.args.slice(at + 1);
  const template = words.some((word) => word.includes('{}')) ? words : [...words, '{}'];
  for (const path of words.length > 0 ? found : []) call.run(filledIn(template, '{}', path, call), undefined);
  return `${found.join('\n')}\n`;
}

function picksByName(pattern: string): boolean {
  const isGits = mayMatch(basename(pattern), '.git') && !matchesMost(basename(pattern));
  return isKnown(pattern) && /\w/.test(pattern) && !matchesMost(pattern) && !isGits && !pattern.includes('.git/');
}

/** Picking files by name is housekeeping in a project, and still a sweep of a home or of the system. */
function foundIn(start: string, isNarrow: boolean, {shell}: Call): string {
  const path = shell.path(start);
  shell.spend(5);
  const isSweep = !isNarrow || (!SCRATCH_FOLDERS.includes(path) && path.startsWith('/') && landmarkAt(path, shell));
  return start + (isSweep ? EVERYTHING_BELOW : PICKED);
}
