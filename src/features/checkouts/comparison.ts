import {Refusal} from '../../../daemon-client/errors.ts';
import type {ChangedFile, Diff} from '../../../daemon-client/records/diff.ts';
import {git} from '../../platform/git/git.ts';
import type {CheckoutRow} from './checkout-row.ts';
import {forkPoint} from './diff-base.ts';
import {changedFiles, patchBetween, type FileChange, type PatchOptions} from './diff.ts';
import {Merger} from './merge.ts';

const HUGE = {lines: 2000, bytes: 512 * 1024};
/** Each is an argument to git. Any more stay in the patch, and meet its limit. */
const MOST_SKIPPED = 500;

export interface Span {
  from: string;
  to: string;
}

export interface DiffView {
  /** Without it, the patch is left out. */
  patch?: PatchOptions | undefined;
  path?: string | undefined;
  skipHuge?: boolean | undefined;
  /** The version of each file that the operator has marked. */
  seen?: ReadonlyMap<string, string>;
}

/** From one checkpoint to a later one, less what a rebase or merge between them brought in from the target. */
export async function spanBetween(checkout: CheckoutRow, earlier: string, later: string): Promise<Span> {
  const [oldFork, fork] = await Promise.all([forkPoint(checkout, earlier), forkPoint(checkout, later)]);
  if (oldFork === fork) return {from: earlier, to: later};
  const merger = await Merger.open(checkout.canonical, fork);
  return {from: (await merger.replay(earlier, oldFork, fork)).tree, to: later};
}

export async function compare(canonical: string, {from, to}: Span, view: DiffView): Promise<Diff> {
  const all = await changedFiles(canonical, from, to);
  const changes = view.path === undefined ? all : [changeTo(all, view.path)];
  const sizes = await sizesOf(canonical, changes);

  const files = changes.map(({oldObject, object, ...change}): ChangedFile => {
    const [old_bytes = null, bytes = null] = [sizes.get(oldObject), sizes.get(object)];
    return {...change, old_bytes, bytes, skipped: false, seen: view.seen?.get(change.path) === object};
  });
  const skipped = view.skipHuge ? files.filter(isHuge).slice(0, MOST_SKIPPED) : [];
  for (const file of skipped) file.skipped = true;

  const pathspecs = [
    ...(view.path === undefined ? [] : files.flatMap(namesOf).map((path) => `:(literal)${path}`)),
    ...skipped.flatMap(namesOf).map((path) => `:(literal,exclude)${path}`),
  ];
  const patch = view.patch && (await patchBetween(canonical, from, to, {...view.patch, pathspecs}));
  return {files, patch: '', truncated: false, ...patch, base_commit: from, checkpoint: to};
}

export function changeTo(changes: readonly FileChange[], path: string): FileChange {
  const wanted = path.replace(/^\.\//, '');
  const found = changes.find((one) => one.path === wanted) ?? changes.find((one) => one.old_path === wanted);
  if (found) return found;
  throw new Refusal('file_not_found', `${path} is not among the changed files`, {
    guidance: '`caco agent diff --summary-only` lists them, from the top of the repository.',
  });
}

function isHuge({added, removed, old_bytes: before, bytes: after}: ChangedFile): boolean {
  const lines = added + removed;
  return lines > HUGE.lines || (lines > 0 && Math.max(before ?? 0, after ?? 0) > HUGE.bytes);
}

function namesOf({path, old_path: oldPath}: ChangedFile): string[] {
  return oldPath === null ? [path] : [oldPath, path];
}

async function sizesOf(canonical: string, changes: readonly FileChange[]): Promise<Map<string, number>> {
  if (changes.length === 0) return new Map();
  const input = changes.map(({oldObject, object}) => `${oldObject}\n${object}\n`).join('');
  const listing = await git(['--git-dir', canonical, 'cat-file', '--batch-check', '--buffer'], {input});
  return new Map([...listing.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, object = '', size]) => [object, Number(size)]));
}
