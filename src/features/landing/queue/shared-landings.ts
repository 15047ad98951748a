import {askGit} from '../../../platform/git/git.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import {isAncestor, targetRef} from '../../checkouts/canonical.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {landedWork, type Landed} from '../../checkouts/diff-base.ts';
import {ancestryOf} from '../radar/inherited-work.ts';

const IN_FAMILY = `checkout_id IN (
  WITH RECURSIVE family (id) AS (SELECT ? UNION SELECT checkouts.id FROM checkouts JOIN family ON parent_id = family.id)
  SELECT id FROM family)`;

/** A checkout's landings, as they hold for a commit that has some of its history. */
export async function landingsSharedWith(source: CheckoutRow, commit: string): Promise<Landed[]> {
  const shared: Landed[] = [];
  for (const landed of landedWork(source)) {
    const hasIt = (part: string) => isAncestor(source.canonical, part, commit);
    const isWhole = (await hasIt(landed.head)) || (await hasIt(landed.holder));
    const part = isWhole ? landed : await sharedPart(source, landed, commit, shared);
    if (part) shared.push(part);
  }
  return shared;
}

/**
 * Agents that were rewound or handed off from one another have commits in common. When one lands them, they have landed
 * for the others too. It can be repeated.
 */
export async function shareLanding(agents: AgentTable, checkouts: Checkouts, checkoutId: string): Promise<void> {
  const source = checkouts.get(checkoutId);
  const landed = landedWork(source).at(-1);
  if (!landed) return;
  const founder = ancestryOf(checkouts, source).at(-1) ?? source;
  for (const {checkout_id: id} of agents.where(IN_FAMILY, founder.id)) {
    const relative = checkouts.get(id);
    const commit = relative.last_checkpoint ?? relative.inherited;
    if (!commit || id === checkoutId || relative.pruned_at) continue;

    const part = await sharedPart(relative, landed, commit, landedWork(relative));
    if (!part) continue;
    checkouts.noteLanding(id, part);
    await checkouts.recount(id);
  }
}

/** Nothing, if all that the commit has of the landing is on the target or among those `known` already. */
async function sharedPart(
  {canonical, target, base_commit: start}: CheckoutRow,
  {head, holder, kind}: Landed,
  commit: string,
  known: readonly Landed[],
): Promise<Landed | undefined> {
  const common = await askGit(['--git-dir', canonical, 'merge-base', head, commit]);
  if (!common) return undefined;
  for (const safe of [targetRef(target), String(start), ...known.map((landed) => landed.head)]) {
    if (await isAncestor(canonical, common, safe)) return undefined;
  }
  return {head: common, holder, kind: kind === 'pull_request' ? kind : 'found'};
}
