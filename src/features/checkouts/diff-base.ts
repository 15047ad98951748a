import {askGit, git} from '../../platform/git/git.ts';
import {isAncestor, targetRef} from './canonical.ts';
import type {CheckoutRow} from './checkout-row.ts';
import {changedPaths} from './diff.ts';
import {Merger} from './merge.ts';

export const HEAD_TRAILER = 'Caco-Head';
const LANDINGS_KEPT = 100;

/** Work that has landed. git cannot tell, since the target has it only as a squash. */
export interface Landed {
  /** The agent's own commit. */
  head: string;
  /** The commit that holds its work. */
  holder: string;
  /** Caco made the holder; found it on the target with the work in it; or a pull request was merged as it, elsewhere. */
  kind: 'squash' | 'found' | 'pull_request';
}

/** Oldest first. */
export function landedWork({landed}: CheckoutRow): Landed[] {
  return JSON.parse(landed) as Landed[];
}

export function withLanding(checkout: CheckoutRow, landed: Landed): string {
  return JSON.stringify([...landedWork(checkout), landed].slice(-LANDINGS_KEPT));
}

/** The agent's commits whose work the target still has. */
export async function landedHeads(checkout: CheckoutRow): Promise<string[]> {
  const heads: string[] = [];
  for (const landed of landedWork(checkout)) if (await holderOnTarget(checkout, landed)) heads.push(landed.head);
  return heads;
}

/** The latest landing that the target still has, and the later squashes that were taken off it again. */
async function standingLanding(checkout: CheckoutRow): Promise<{standing?: Landed; undone: string[]}> {
  const undone: string[] = [];
  for (const landed of landedWork(checkout).toReversed()) {
    const holder = await holderOnTarget(checkout, landed);
    if (holder) return {standing: {...landed, holder}, undone};
    if (landed.kind === 'squash') undone.unshift(landed.holder);
  }
  return {undone};
}

/** A squash that the operator has rebased or amended is another commit, with the same trailer. */
async function holderOnTarget({canonical, target, base_commit: start}: CheckoutRow, {head, holder, kind}: Landed) {
  if (kind === 'pull_request' || (await isAncestor(canonical, holder, targetRef(target)))) return holder;
  const search = ['rev-list', '--max-count=1', `--grep=^${HEAD_TRAILER}: ${head}$`, `${start}..${targetRef(target)}`];
  return git(['--git-dir', canonical, ...search]);
}

/** Where a commit parts from the target, so that what the agent took in from there is not counted as its own. */
export async function forkPoint(
  checkout: CheckoutRow,
  commit: string,
  others: readonly string[] = [],
): Promise<string> {
  const {canonical, target, base_commit: start, upstream} = checkout;
  const upstreams = [targetRef(target), String(start), ...(upstream ? [upstream] : []), ...others];
  return (await askGit(['--git-dir', canonical, 'merge-base', commit, ...upstreams])) ?? String(start);
}

/** The newest commit that the agent has taken from the target, which stays foreign to it even if the target drops it. */
export async function upstreamOf(checkout: CheckoutRow, checkpoint: string, fetched: string | undefined) {
  const {canonical, target, base_commit: start, upstream} = checkout;
  const isNews = fetched !== undefined && fetched !== start && fetched !== upstream;
  // A push of the agent's moves its `origin/` ref too.
  if (!isNews || !(await isAncestor(canonical, fetched, targetRef(target)))) return upstream;
  return (
    (await askGit(['--git-dir', canonical, 'merge-base', checkpoint, fetched, String(upstream ?? start)])) ?? upstream
  );
}

/**
 * Where the work that has not landed begins, which need not be an ancestor of the commit. `others` are further commits
 * whose work is not the agent's.
 */
export async function diffBase(checkout: CheckoutRow, commit: string, others: readonly string[] = []): Promise<string> {
  const [parting, {standing, undone}] = await Promise.all([
    forkPoint(checkout, commit, others),
    standingLanding(checkout),
  ]);
  return pastLanding(checkout, commit, await beforeOwnSquashes(checkout.canonical, parting, undone), standing);
}

/** Moves a fork point on past work that has landed, if the commit has that work and not its squash. */
async function pastLanding(
  checkout: CheckoutRow,
  commit: string,
  fork: string,
  landed: Landed | undefined,
): Promise<string> {
  if (!landed) return fork;
  const {canonical} = checkout;
  const [hasSquash, hasHead, isBehindHead] = await Promise.all([
    isAncestor(canonical, landed.holder, fork),
    isAncestor(canonical, landed.head, commit),
    isAncestor(canonical, fork, landed.head),
  ]);
  if (hasSquash || !hasHead) return fork;
  if (isBehindHead) return landed.head;

  // It has since merged a target from before that landing. The base is that target, had the work landed there.
  const earlierFork = await git(['--git-dir', canonical, 'merge-base', landed.head, fork]);
  const earlierBase = await pastLanding(checkout, landed.head, earlierFork, await latestLandingIn(checkout, fork));
  return (await Merger.open(canonical, fork)).join(landed.head, earlierBase, fork);
}

async function latestLandingIn(checkout: CheckoutRow, commit: string): Promise<Landed | undefined> {
  for (const landed of landedWork(checkout).toReversed()) {
    const holder = await holderOnTarget(checkout, landed);
    if (holder && (await isAncestor(checkout.canonical, holder, commit))) return {...landed, holder};
  }
  return undefined;
}

/** An agent that has rebased onto its own squash has that work to land again, if the target has lost it. */
async function beforeOwnSquashes(canonical: string, fork: string, undone: readonly string[]): Promise<string> {
  for (const squash of undone) {
    if (await isAncestor(canonical, squash, fork)) return git(['--git-dir', canonical, 'rev-parse', `${squash}^`]);
  }
  return fork;
}

/**
 * The landed files that the agent has changed in a history which lacks its landing, as after an amend. No merge can tell
 * what it has taken back from what it never did.
 */
export async function rewrittenFiles(checkout: CheckoutRow, base: string, head: string): Promise<string[]> {
  const {canonical} = checkout;
  const {standing} = await standingLanding(checkout);
  if (!standing || standing.kind === 'pull_request') return [];
  if ((await isAncestor(canonical, standing.head, head)) || (await isAncestor(canonical, standing.holder, head)))
    return [];

  const landed = await changedPaths(canonical, await forkPoint(checkout, standing.head), standing.head);
  const changed = new Set((await changedPaths(canonical, base, head)).map(({path}) => path));
  const paths = landed.map(({path}) => path);
  return paths.some((path) => changed.has(path)) ? paths : [];
}
