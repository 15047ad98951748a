import {git} from '../../../platform/git/git.ts';
import {CACO_AUTHOR, isAncestor} from '../../checkouts/canonical.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {diffBase} from '../../checkouts/diff-base.ts';
import {includedFiles} from '../../checkouts/included-files.ts';
import {editTree, entryChanges, type TreeEntry} from './edit-tree.ts';
import {SUMMARY_FOLDER} from './summaries.ts';

export interface UnlandedWork {
  base: string;
  /** A descendant of `base` with the files that are to land. */
  work: string;
  summaries: TreeEntry[];
}

/** What is left to land of an agent's commit. Summaries go elsewhere, and copies such as `.env` go nowhere. */
export async function unlandedWork(checkout: CheckoutRow, head: string, others: string[] = []): Promise<UnlandedWork> {
  const {canonical} = checkout;
  const base = await diffBase(checkout, head, others);
  const copies = includedFiles(checkout);
  const isSummary = (path: string) => path.startsWith(SUMMARY_FOLDER);
  const withheld = (await entryChanges(canonical, base, head)).filter(({path}) => isSummary(path) || copies.has(path));
  if (withheld.length === 0 && (await isAncestor(canonical, base, head))) return {base, work: head, summaries: []};

  const tree = await editTree(
    canonical,
    head,
    withheld.map(({before}) => before),
  );
  return {
    base,
    work: await git(['--git-dir', canonical, 'commit-tree', tree, '-p', base, '-m', 'Work'], {config: CACO_AUTHOR}),
    summaries: withheld.flatMap(({path, after}) => (after && !copies.has(path) ? after : [])),
  };
}
