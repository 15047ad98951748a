import {git} from '../../platform/git/git.ts';
import {isAncestor} from './canonical.ts';
import {privateRef, type CheckoutRow} from './checkout-row.ts';
import type {Checkouts} from './checkouts.ts';
import {diffBase, landedWork, type Landed} from './diff-base.ts';
import {changedPaths} from './diff.ts';

/**
 * The columns from which a successor's friend is made, so that it has the work which its predecessor's had at the point
 * of the rewind or handoff. There are none if that had no work, and a fresh clone is better.
 */
export async function inheritFriend(
  checkouts: Checkouts,
  heir: CheckoutRow,
): Promise<Partial<CheckoutRow> | undefined> {
  const {parent_id: parent, inherited_at: point} = checkouts.get(String(heir.beside));
  const source = parent && checkouts.friendsOf(parent).find(({friend}) => friend === heir.friend);
  if (!source || !point) return undefined;
  const inherited = checkouts.kept.of(source.id).findLast(({at}) => at <= point)?.commit ?? source.inherited;
  if (!inherited) return undefined;

  const {canonical, remote, source_path, target, base_commit} = source;
  const landed: Landed[] = [];
  for (const one of landedWork(source)) if (await isAncestor(canonical, one.head, inherited)) landed.push(one);
  const columns = {canonical, remote, source_path, target, base_commit, landed: JSON.stringify(landed)};
  const base = await diffBase({...heir, ...columns}, inherited);
  if ((await changedPaths(canonical, base, inherited)).length === 0) return undefined;

  await git(['--git-dir', canonical, 'update-ref', privateRef(heir, 'inherited'), inherited]);
  return {...columns, inherited, restore_point: inherited};
}
