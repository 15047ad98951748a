import {isUtf8} from 'node:buffer';
import type {ChangedFile} from '../../../daemon-client/records/diff.ts';
import {askGit, git, gitHead, splitZ} from '../../platform/git/git.ts';
import {targetRef} from './canonical.ts';
import type {CheckoutRow} from './checkout-row.ts';

const COMPARE = ['diff-tree', '-r', '--find-renames', '--no-ext-diff', '--no-textconv'];
const STATUS: Record<string, ChangedFile['status']> = {A: 'added', D: 'deleted', R: 'renamed'};

/** Where the agent's work parts from the target, so that what it merged in from there is not shown as its own. */
export async function diffBase({canonical, target, base_commit}: CheckoutRow, checkpoint: string): Promise<string> {
  const start = String(base_commit);
  return (await askGit(['--git-dir', canonical, 'merge-base', checkpoint, targetRef(target), start])) ?? start;
}

export async function changedFiles(canonical: string, from: string, to: string): Promise<ChangedFile[]> {
  const args = ['--git-dir', canonical, ...COMPARE, '-z', '--raw', '--numstat', from, to];
  const fields = splitZ(await git(args, {isolated: true})).reverse();
  const next = () => fields.pop() ?? '';

  const files: Pick<ChangedFile, 'path' | 'old_path' | 'status'>[] = [];
  while (fields.at(-1)?.startsWith(':')) {
    const status = STATUS[next().split(' ')[4]?.charAt(0) ?? ''] ?? 'modified';
    const oldPath = status === 'renamed' ? next() : null;
    files.push({path: next(), old_path: oldPath, status});
  }
  // The counts follow in the same order. A rename gives its two paths again.
  return files.map((file) => {
    const [added, removed] = next().split('\t');
    if (file.status === 'renamed') fields.length -= 2;
    return {
      ...file,
      added: Number(added) || 0,
      removed: Number(removed) || 0,
      binary: added === '-',
      old_bytes: null,
      bytes: null,
      skipped: false,
      seen: false,
    };
  });
}

export interface PatchOptions {
  maxBytes: number;
  binary: boolean | undefined;
}

/** The patch, cut at the last whole line within the limit. */
export async function patchBetween(canonical: string, from: string, to: string, {maxBytes, binary}: PatchOptions) {
  const args = ['--git-dir', canonical, ...COMPARE, binary ? '--binary' : '--patch', from, to];
  const options = {isolated: true, config: ['core.quotePath=false'], encoding: 'latin1'} as const;
  const {text, truncated} = await gitHead(args, options, maxBytes);
  const bytes = Buffer.from(truncated ? text.slice(0, text.lastIndexOf('\n') + 1) : text, 'latin1');
  return {patch: bytes.toString(), truncated, ...(!isUtf8(bytes) && {patch_base64: bytes.toString('base64')})};
}
