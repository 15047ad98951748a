import {isUtf8} from 'node:buffer';
import type {Changes} from '../../../daemon-client/records/agent.ts';
import type {ChangedFile} from '../../../daemon-client/records/diff.ts';
import {git, gitHead, splitZ} from '../../platform/git/git.ts';

const COMPARE = ['diff-tree', '-r', '--find-renames', '--no-ext-diff', '--no-textconv'];
const STATUS: Record<string, ChangedFile['status']> = {A: 'added', D: 'deleted', R: 'renamed'};

export interface FileChange extends Pick<ChangedFile, 'path' | 'old_path' | 'status' | 'added' | 'removed' | 'binary'> {
  /** All zeros stands for a file that is not there. */
  oldObject: string;
  object: string;
}

export async function changedFiles(canonical: string, from: string, to: string): Promise<FileChange[]> {
  const args = ['--git-dir', canonical, ...COMPARE, '-z', '--raw', '--numstat', from, to];
  const fields = splitZ(await git(args, {isolated: true})).reverse();
  const next = () => fields.pop() ?? '';

  const files: Omit<FileChange, 'added' | 'removed' | 'binary'>[] = [];
  while (fields.at(-1)?.startsWith(':')) {
    const [, , oldObject = '', object = '', letter = ''] = next().split(' ');
    const status = STATUS[letter.charAt(0)] ?? 'modified';
    const oldPath = status === 'renamed' ? next() : null;
    files.push({path: next(), old_path: oldPath, status, oldObject, object});
  }
  // The counts follow in the same order. A rename gives its two paths again.
  return files.map((file) => {
    const [added, removed] = next().split('\t');
    if (file.status === 'renamed') fields.length -= 2;
    return {...file, added: Number(added) || 0, removed: Number(removed) || 0, binary: added === '-'};
  });
}

export interface PathChange {
  path: string;
  /** git's own letter: `A`, `D`, `M` or `T`. */
  letter: string;
}

/** The paths that differ, without reading any file. A rename is a deletion and an addition. */
export async function changedPaths(repository: string, from: string, to: string): Promise<PathChange[]> {
  const listing = await git(['diff-tree', '-r', '-z', '--name-status', from, to], {cwd: repository});
  return [...listing.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, letter = '', path = '']) => ({path, letter}));
}

export function sumOf(files: readonly FileChange[]): Changes {
  return {
    files: files.length,
    added: files.reduce((total, {added}) => total + added, 0),
    removed: files.reduce((total, {removed}) => total + removed, 0),
  };
}

export interface PatchOptions {
  maxBytes: number;
  binary: boolean | undefined;
  pathspecs?: readonly string[];
}

/** The patch, cut at the last whole line within the limit. */
export async function patchBetween(canonical: string, from: string, to: string, wanted: PatchOptions) {
  const {maxBytes, binary, pathspecs = []} = wanted;
  const args = ['--git-dir', canonical, ...COMPARE, binary ? '--binary' : '--patch', from, to, '--', ...pathspecs];
  const options = {isolated: true, config: ['core.quotePath=false'], encoding: 'latin1'} as const;
  const {text, truncated} = await gitHead(args, options, maxBytes);
  const bytes = Buffer.from(truncated ? text.slice(0, text.lastIndexOf('\n') + 1) : text, 'latin1');
  return {patch: bytes.toString(), truncated, ...(!isUtf8(bytes) && {patch_base64: bytes.toString('base64')})};
}

/** Writes the whole patch, however large, in the form that `git apply` takes. */
export async function writePatch(canonical: string, from: string, to: string, file: string): Promise<void> {
  await git(['--git-dir', canonical, ...COMPARE, '--binary', `--output=${file}`, from, to], {isolated: true});
}
