import {existsSync} from 'node:fs';
import {askGit, git, splitZ} from '../../platform/git/git.ts';
import {CACO_AUTHOR} from '../checkouts/canonical.ts';
import {privateRef, type CheckoutRow} from '../checkouts/checkout-row.ts';
import {uncommittedIn} from '../checkouts/checkpoint.ts';
import {diffBase} from '../checkouts/diff-base.ts';
import {isObserver, repositoryOf} from '../checkouts/git-folders.ts';
import {includedFiles} from '../checkouts/included-files.ts';
import {landingsSharedWith} from '../landing/queue/shared-landings.ts';
import {changedTrackedFiles, inRepository} from '../landing/upkeep/in-checkout.ts';
import type {Point} from './points.ts';

const MOST_COMMITS = 100;

/** The work that a successor is to find in its checkout. */
export interface Work {
  head: string;
  /** The subjects of the commits that have not landed, oldest first. */
  commits: string[];
  uncommitted: string[];
}

export async function workAt(
  checkout: CheckoutRow,
  {head, checkpoint}: Pick<Point, 'head' | 'checkpoint'>,
): Promise<Work> {
  const changes = head === checkpoint ? [] : await uncommittedIn(checkout, checkpoint);
  const log = ['--git-dir', checkout.canonical, ...logSince(await diffBase(checkout, head), head)];
  return {head, commits: splitZ(await git(log, {isolated: true})), uncommitted: changes.map(({path}) => path)};
}

/** What a checkpoint would find now, without taking one. A folder that is gone is as its last checkpoint left it. */
export async function workNow(checkout: CheckoutRow): Promise<Work> {
  const checkpoint = String(checkout.last_checkpoint);
  const lastHead = await git(['--git-dir', checkout.canonical, 'rev-parse', `${checkpoint}^`]);
  if (isObserver(checkout) || !existsSync(checkout.folder)) return workAt(checkout, {head: lastHead, checkpoint});
  const base = await diffBase(checkout, lastHead);
  return inRepository(checkout, repositoryOf(checkout), async (guarded) => {
    const head = await guarded.run(['rev-parse', '--verify', 'HEAD']);
    const untracked = splitZ(await guarded.run(['ls-files', '-z', '--others', '--exclude-standard']));
    const copies = includedFiles(checkout);
    const paths = [...(await changedTrackedFiles(guarded)), ...untracked].filter((path) => !copies.has(path));
    return {head, commits: splitZ(await guarded.run(logSince(base, head))), uncommitted: paths.sort()};
  });
}

/**
 * Gives a successor refs of its own to all that it needs, so that pruning the original takes nothing from it. Resolves
 * to the columns from which its checkout is then made.
 */
export async function bequeath(
  source: CheckoutRow,
  point: Pick<Point, 'kind' | 'checkpoint' | 'at'>,
  heirId: string,
): Promise<Partial<CheckoutRow>> {
  const inCanonical = ['--git-dir', source.canonical];
  const heir = {...source, id: heirId};
  const asCheckpoint = ['commit-tree', `${point.checkpoint}^{tree}`, '-p', point.checkpoint, '-m', 'Checkpoint'];
  const inherited =
    point.kind === 'commit'
      ? await git([...inCanonical, ...asCheckpoint], {isolated: true, config: CACO_AUTHOR})
      : point.checkpoint;

  const format = `--format=update ${privateRef(heir, 'submodules')}/%(objectname) %(objectname)`;
  const submodules = await git([...inCanonical, 'for-each-ref', format, privateRef(source, 'submodules')]);
  const updates = [`update ${privateRef(heir, 'inherited')} ${inherited}`, submodules].filter(Boolean);
  await git([...inCanonical, 'update-ref', '--stdin'], {input: `${updates.join('\n')}\n`});

  // The original may have taken in more of its target since that point.
  const upstream = source.upstream && (await askGit([...inCanonical, 'merge-base', source.upstream, inherited]));
  const {canonical, remote, source_path, target, base_commit} = source;
  return {
    ...{canonical, remote, source_path, target, base_commit, upstream: upstream ?? null},
    ...{parent_id: source.id, inherited, inherited_at: point.at, restore_point: inherited},
    landed: JSON.stringify(await landingsSharedWith(source, inherited)),
  };
}

function logSince(base: string, head: string): string[] {
  return [
    'log',
    '-z',
    '--reverse',
    '--no-merges',
    `--max-count=${MOST_COMMITS}`,
    '--format=%s',
    `${base}..${head}`,
    '--',
  ];
}
