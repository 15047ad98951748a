import type {Output} from './catalog/index.ts';
import type {Trial} from './records/trial.ts';
import {count} from './text.ts';
import {costText} from './usage-text.ts';

export type Contender = Output<'compare.show'>[number];

const MARKS: Record<Trial['status'], string> = {
  queued: '…',
  running: '…',
  passed: '✓',
  failed: '✗',
  conflict: '✗',
  unchecked: '-',
};

export function trialText(trial: Trial | null): string {
  if (!trial) return 'not run';
  return trial.outdated ? `${trial.status} before` : `${MARKS[trial.status]} ${trial.status}`;
}

/** A row an agent. As in the next table, the first row holds the headings. */
export function contenderTable(contenders: readonly Contender[]): string[][] {
  const rows = contenders.map(({name, type, model, state, activity, files, usage, trial}) => [
    name,
    model ? `${type}:${model}` : type,
    state === 'running' && activity !== 'unknown' ? activity : state,
    files.length > 0 ? `${count(files.length, 'file')} ${linesOf(files)}` : 'none',
    usage ? costText(usage) : '',
    trialText(trial),
  ]);
  return [['AGENT', 'TYPE', 'STATE', 'CHANGES', 'COST', 'CHECKS'], ...rows];
}

/** A row a file, with a column for each agent. */
export function fileTable(contenders: readonly Contender[]): string[][] {
  const byPath = contenders.map(({files}) => new Map(files.map((file) => [file.path, file])));
  const paths = [...new Set(byPath.flatMap((files) => [...files.keys()]))].sort();
  const rows = paths.map((path) => {
    const changes = byPath.map((files) => files.get(path));
    return [...changes.map((file) => (file ? linesOf([file]) : '·')), path];
  });
  return [[...shortNames(contenders.map(({name}) => name)), 'FILE'], ...rows];
}

/** Why each trial that needs explaining came out as it did. */
export function trialReasons(contenders: readonly Contender[]): string[] {
  return contenders.flatMap(({name, trial}) => {
    if (trial?.outdated) return `${name}: its work has changed since its checks`;
    return trial && trial.status !== 'passed' ? `${name}: ${trial.reason}` : [];
  });
}

function linesOf(files: Contender['files']): string {
  const sum = (key: 'added' | 'removed') => files.reduce((total, file) => total + file[key], 0);
  return `+${sum('added')} -${sum('removed')}`;
}

/** The first word of each name, if that tells them apart. */
function shortNames(names: readonly string[]): readonly string[] {
  const firsts = names.map((name) => name.split('-')[0] ?? name);
  return new Set(firsts).size === names.length ? firsts : names;
}
